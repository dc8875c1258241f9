#include "analysis/implicit_uses.hpp"

#include "analysis/aliasing.hpp"

namespace spvopt {

bool mayBeNamedByLocation(const Module& module, const Instruction& variable) {
  if (!variable.isVariable()) return false;
  switch (variable.type()->storageClass()) {
  case StorageClass::RayPayloadKHR:
  case StorageClass::IncomingRayPayloadKHR:
  case StorageClass::CallableDataKHR:
  case StorageClass::IncomingCallableDataKHR:
    return variable.hasDecoration(Decoration::Location) && module.hasCapability(Capability::RayTracingNV);
  default: return false;
  }
}

bool initializesWorkgroupBlocks(const Instruction& variable) {
  return isWorkgroupBlock(variable) && initializerOf(variable);
}

}  // namespace spvopt
