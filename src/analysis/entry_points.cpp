#include "analysis/entry_points.hpp"

namespace spvopt {

std::string EntryPointId::text() const { return name + "@" + stageName(stage); }

EntryPointId idOfEntryPoint(const Instruction& entryPoint) {
  // A conditional entry point begins with its condition.
  const std::size_t first = entryPoint.is(Op::ConditionalEntryPointINTEL) ? 1 : 0;
  return {decodeString(entryPoint.operands(first + 2)), ExecutionModel{entryPoint.literal(first)}};
}

std::vector<EntryPointId> entryPointIds(const Module& module) {
  std::vector<EntryPointId> ids;
  for (const Instruction* entryPoint : module.entryPoints()) ids.push_back(idOfEntryPoint(*entryPoint));
  return ids;
}

std::string describeEntryPoints(std::span<const EntryPointId> entryPoints) {
  std::string text;
  for (const EntryPointId& entryPoint : entryPoints) text.append(text.empty() ? "" : ", ").append(entryPoint.text());
  return text.empty() ? "none" : text;
}

std::string stageName(ExecutionModel stage) {
  switch (stage) {
  case ExecutionModel::Vertex: return "vert";
  case ExecutionModel::TessellationControl: return "tesc";
  case ExecutionModel::TessellationEvaluation: return "tese";
  case ExecutionModel::Geometry: return "geom";
  case ExecutionModel::Fragment: return "frag";
  case ExecutionModel::GLCompute: return "comp";
  case ExecutionModel::Kernel: return "kernel";
  case ExecutionModel::TaskEXT: return "task";
  case ExecutionModel::MeshEXT: return "mesh";
  case ExecutionModel::TaskNV: return "tasknv";
  case ExecutionModel::MeshNV: return "meshnv";
  case ExecutionModel::RayGenerationKHR: return "rgen";
  case ExecutionModel::IntersectionKHR: return "rint";
  case ExecutionModel::AnyHitKHR: return "rahit";
  case ExecutionModel::ClosestHitKHR: return "rchit";
  case ExecutionModel::MissKHR: return "rmiss";
  case ExecutionModel::CallableKHR: return "rcall";
  }
  return std::to_string(Literal(stage).word);
}

bool canFollow(ExecutionModel consumer, ExecutionModel producer) {
  using enum ExecutionModel;
  switch (consumer) {
  case TessellationControl: return producer == Vertex;
  case TessellationEvaluation: return producer == TessellationControl;
  case Geometry: return producer == Vertex || producer == TessellationEvaluation;
  case Fragment:
    return producer == Vertex || producer == TessellationEvaluation || producer == Geometry || producer == MeshEXT ||
           producer == MeshNV;
  default: return false;
  }
}

}  // namespace spvopt
