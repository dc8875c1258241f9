#include "ir/descriptors.hpp"

namespace spvopt {
namespace {

constexpr int kMaxSteps = 16;

bool isReachedThroughDescriptor(const Type& type) {
  if (!type.isAnyPointer()) return type.containsOpaque();
  const StorageClass storage = type.storageClass();
  return storage == StorageClass::Uniform || storage == StorageClass::StorageBuffer ||
         storage == StorageClass::UniformConstant || storage == StorageClass::Image;
}

/// Constants and push constants are the same for all invocations, wherever they are used.
bool isUniformEverywhere(const Instruction& value, int& stepsLeft) {
  if (value.isGlobal()) return !value.isVariable() || value.type()->storageClass() == StorageClass::PushConstant;
  if (--stepsLeft < 0) return false;
  if (!value.isAccessChain() && !value.is(Op::Load, Op::Bitcast, Op::CompositeExtract, Op::IAdd)) return false;
  for (const Instruction* operand : value.values()) {
    if (!isUniformEverywhere(*operand, stepsLeft)) return false;
  }
  return true;
}

bool picksVaryingDescriptor(const Instruction& chain, int& stepsLeft) {
  const Instruction& base = *chain.operand(0);
  // Below a buffer's variable, an array holds data and not descriptors.
  if (!base.isVariable() && base.type()->storageClass() != StorageClass::UniformConstant) return false;
  const Type* type = base.type()->pointee();
  for (const Instruction* index : chain.values(1)) {
    if (!type->isArray() && !type->isRuntimeArray()) break;
    if (!isUniformEverywhere(*index, stepsLeft)) return true;
    type = type->member();
  }
  return false;
}

bool mayVary(const Instruction& resource, int& stepsLeft) {
  if (!isReachedThroughDescriptor(*resource.type())) return true;
  if (resource.isGlobal()) return false;
  if (--stepsLeft < 0) return true;
  switch (resource.op()) {
  case Op::AccessChain:
  case Op::InBoundsAccessChain:
    return picksVaryingDescriptor(resource, stepsLeft) || mayVary(*resource.operand(0), stepsLeft);
  case Op::SampledImage: return mayVary(*resource.operand(0), stepsLeft) || mayVary(*resource.operand(1), stepsLeft);
  case Op::Load:
  case Op::CopyObject:
  case Op::Image:
  case Op::ImageTexelPointer: return mayVary(*resource.operand(0), stepsLeft);
  default: return true;
  }
}

}  // namespace

bool needsUniformDescriptor(const Instruction& resource) {
  if (!isReachedThroughDescriptor(*resource.type()) || resource.hasDecoration(Decoration::NonUniform)) return false;
  int stepsLeft = kMaxSteps;
  return mayVary(resource, stepsLeft);
}

}  // namespace spvopt
