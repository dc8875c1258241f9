#include "analysis/implicit_uses.hpp"

#include "analysis/aliasing.hpp"

namespace spvopt {
namespace {

/// A library without entry points may be linked into any stage.
bool mayTraceRays(const Module& module) {
  for (const Instruction* entryPoint : module.entryPoints()) {
    const ExecutionModel stage{entryPoint->literal(0)};
    if (stage >= ExecutionModel::RayGenerationKHR && stage <= ExecutionModel::CallableKHR) return true;
  }
  return module.entryPoints().empty();
}

}  // namespace

bool mayBeNamedByLocation(const Module& module, const Instruction& variable) {
  if (!variable.isVariable()) return false;
  switch (variable.type()->storageClass()) {
  case StorageClass::RayPayloadKHR:
  case StorageClass::IncomingRayPayloadKHR:
  case StorageClass::CallableDataKHR:
  case StorageClass::IncomingCallableDataKHR:
    return variable.hasDecoration(Decoration::Location) && module.hasCapability(Capability::RayTracingNV) &&
           mayTraceRays(module);
  default: return false;
  }
}

bool initializesWorkgroupBlocks(const Instruction& variable) {
  return isWorkgroupBlock(variable) && initializerOf(variable);
}

}  // namespace spvopt
