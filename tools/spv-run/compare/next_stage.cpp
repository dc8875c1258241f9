#include "spv-run/compare/next_stage.hpp"

#include "edit/pass_error.hpp"
#include "passes/stages/next_stage.hpp"
#include "spv-run/reflect/shader.hpp"

namespace spvrun {
namespace {

bool feedsNextStage(const Shader& shader, const NextStage& next) {
  try {
    return stagesFeeding(next, entryPointIds(shader.module())).contains(idOfEntryPoint(*shader.declaration()).stage);
  } catch (const PassError& refusal) {
    throw RunError(refusal.what());
  }
}

}  // namespace

std::optional<std::string> findMismatch(Code module, const EntryPoint& entryPoint, const NextStage& next) {
  const Shader shader(module, entryPoint, {});
  if (!feedsNextStage(shader, next)) return std::nullopt;
  try {
    requireMatch(next, *shader.declaration());
    return std::nullopt;
  } catch (const PassError& mismatch) {
    return mismatch.what();
  }
}

std::optional<Components> componentsRead(Code module, const Target& target, const NextStage& next) {
  const Shader shader(module, target.entryPoint, target.specs);
  if (!feedsNextStage(shader, next)) return std::nullopt;
  const OutputDemand demand(next, ExecutionModel::Vertex);
  Components read;
  for (const Varying& output : varyingsOf(*shader.declaration(), StorageClass::Output)) {
    for (const VaryingScalar& scalar : output.scalars) {
      if (demand.isRead(scalar)) read.emplace(scalar.slot.location, scalar.slot.component);
    }
    if (!output.unknownFrom) continue;
    // Only the specialization tells the layout of this output, and the optimizer leaves it whole.
    for (const StageValue& value : stageValues(shader, StorageClass::Output)) {
      for (uint32_t lane = 0; value.variable == output.variable && lane < value.slot.count; ++lane) {
        read.emplace(value.slot.location, value.slot.component + lane);
      }
    }
  }
  return read;
}

}  // namespace spvrun
