#include "analysis/handles.hpp"

#include "analysis/aliasing.hpp"
#include "ir/side_table.hpp"

namespace spvopt {
namespace {

bool mayContainHandle(const Type& type) { return type.containsOpaque() || type.containsLogicalPointer(); }
bool isAnyArray(const Type& type) { return type.isArray() || type.isRuntimeArray(); }

}  // namespace

bool allowsVariablePointer(const Module& module, StorageClass storage) {
  if (storage == StorageClass::Workgroup) return module.hasCapability(Capability::VariablePointers);
  return storage == StorageClass::StorageBuffer && (module.hasCapability(Capability::VariablePointers) ||
                                                    module.hasCapability(Capability::VariablePointersStorageBuffer));
}

bool isHandle(const Module& module, const Type& type) {
  if (type.isPointer()) {
    if (!type.containsLogicalPointer()) return false;
    if (!allowsVariablePointer(module, type.storageClass())) return true;
    // VariablePointersStorageBuffer alone allows a choice within one buffer, and none between buffers.
    return type.pointee()->hasDecoration(Decoration::Block) && !module.hasCapability(Capability::VariablePointers);
  }
  return type.is(Op::TypeImage, Op::TypeSampler, Op::TypeSampledImage, Op::TypeAccelerationStructureKHR);
}

bool containsHandle(const Module& module, const Type& type) {
  if (!mayContainHandle(type)) return false;
  if (!type.isAggregate()) return isHandle(module, type);
  InstructionSet seen(module);
  std::vector<const Type*> pending{&type};
  while (!pending.empty()) {
    const Type* part = pending.back();
    pending.pop_back();
    if (isHandle(module, *part)) return true;
    if (!part->isAggregate()) continue;
    for (std::uint32_t i = 0; i < (part->isStruct() ? part->memberCount() : 1); ++i) {
      if (mayContainHandle(*part->member(i)) && seen.insert(part->member(i))) pending.push_back(part->member(i));
    }
  }
  return false;
}

bool pointsToHandles(const Module& module, const Type& type) {
  if (!type.isPointer()) return false;
  const StorageClass storage = type.storageClass();
  return (storage == StorageClass::Function || storage == StorageClass::Private) &&
         containsHandle(module, *type.pointee());
}

bool isDerivedHandle(const Instruction& value) {
  if (value.is(Op::Load)) {
    return value.type()->containsOpaque() && value.operand(0)->type()->storageClass() == StorageClass::UniformConstant;
  }
  if (value.is(Op::CopyObject)) return mayContainHandle(*value.type());
  return value.isAccessChain() || value.is(Op::SampledImage, Op::Image, Op::ImageTexelPointer);
}

bool isNestedDescriptor(const Instruction& global) {
  if (!global.is(Op::Variable) || !global.type()->isPointer() || !global.hasDecoration(Decoration::Binding))
    return false;
  const Type* type = global.type()->pointee();
  if (isAnyArray(*type)) type = type->member();
  if (global.type()->storageClass() == StorageClass::UniformConstant)
    return type->isAggregate() && type->containsOpaque();
  return type->isArray() && isDescriptorArray(global);
}

}  // namespace spvopt
