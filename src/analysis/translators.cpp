#include "analysis/translators.hpp"

#include <algorithm>

#include "analysis/aliasing.hpp"
#include "analysis/all_instructions.hpp"
#include "analysis/workgroup_size.hpp"
#include "ir/constants.hpp"

namespace spvopt {

bool mayBecomeEs100(const Function& function) {
  for (const Instruction* declared : function.module().section(Section::Capabilities)) {
    const Capability capability{declared->literal(declared->operandCount() - 1)};
    if (capability != Capability::Shader && capability != Capability::Matrix &&
        capability != Capability::VulkanMemoryModel)
      return false;
  }
  return function.entryPoints().empty() ||
         std::ranges::any_of(function.entryPoints(), [](const Instruction* entryPoint) {
           const ExecutionModel stage{entryPoint->literal(0)};
           return stage == ExecutionModel::Vertex || stage == ExecutionModel::Fragment;
         });
}

bool mayComputeUnsigned(const Function& function) {
  if (!mayBecomeEs100(function)) return true;
  bool usesStorageBuffer = false;
  forEachUse(function, [&](const Instruction* value) {
    usesStorageBuffer |=
        value->is(Op::Variable) && isBufferClass(value->type()->storageClass()) && !isUniformBuffer(*value);
  });
  return usesStorageBuffer;
}

bool mayStoreWhole(const Function& function, const PointerPath& whole, const Type& type) {
  if (type.isVector()) {
    // In ES 1.00, every fragment output has four lanes.
    return whole.storageClass() != StorageClass::Output || type.laneCount() == 4 ||
           !function.isEntryPointOnlyFor({ExecutionModel::Fragment}) || !mayBecomeEs100(function);
  }
  // ES 1.00 has no array constructors, HLSL no stores of arrays to buffers, and mesh outputs are set vertex by vertex.
  const std::optional<BuiltIn> builtIn = builtInOf(whole.root());
  return !type.isArray() || builtIn == BuiltIn::TessLevelOuter || builtIn == BuiltIn::TessLevelInner;
}

bool mayIndexInput(const Module& module, const Instruction& input, std::span<Instruction* const> indices) {
  const bool isInterpolated = module.hasCapability(Capability::InterpolationFunction);
  if (!isInterpolated && !module.hasCapability(Capability::Tessellation)) return true;
  const Type* type = input.type()->pointee();
  for (std::size_t i = 0; i < indices.size() && !type->isVector(); ++i) {
    const bool picksVertex = i == 0 && !isInterpolated;
    if (!picksVertex && !isConstant(indices[i])) return false;
    type = type->member(static_cast<std::uint32_t>(constantIndex(indices[i]).value_or(0)));
  }
  return true;
}

}  // namespace spvopt
