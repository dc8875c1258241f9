// Gives each pointer the storage class and the layout of the variable that it points into.
//
// DXC declares every pointer parameter as Function, and passes groupshared and buffer memory to it all the same. Once
// the call is inlined, the callee's access chains have the wrong types.
//
//   %shared = OpVariable %p_Workgroup_Pair Workgroup
//   %first = OpAccessChain %p_Function_u32 %shared %0     =>     %first = OpAccessChain %p_Workgroup_u32 %shared %0
//
// An interpolation function that is given a local copy of an input takes the copy's value instead. mem2reg can then
// promote the copy, and traceInterpolants() finds the input.

#include "analysis/control_flow.hpp"
#include "analysis/legalization.hpp"
#include "analysis/pointer_path.hpp"
#include "edit/logical_copy.hpp"
#include "ir/constants.hpp"
#include "ir/types.hpp"
#include "passes/passes.hpp"

namespace spvopt {
namespace {

bool retypeDerived(Module& module, Instruction* derived) {
  const Type& base = *derived->operand(0)->type();
  const Type& type = *derived->type();
  if (!base.isPointer() || !type.isPointer()) return false;
  std::vector<Instruction*> indices;
  for (Instruction* index : derived->values(1)) indices.push_back(index);
  Type* pointee = typeAt(base.pointee(), indices);
  if (type.storageClass() == base.storageClass() && type.pointee() == pointee) return false;
  if (!matchLogically(type.pointee(), pointee)) return false;
  derived->setType(pointerType(module, base.storageClass(), pointee));
  return true;
}

/// A load or store whose memory now has another layout converts the value.
bool convertAccess(Instruction* access) {
  Instruction* pointer = access->operand(0);
  const Type* accessed = access->is(Op::Load) ? access->type() : access->operand(1)->type();
  if (!pointer->type()->isPointer() || pointer->type()->pointee() == accessed) return false;
  if (!matchLogically(pointer->type()->pointee(), accessed) || accessed->hasUnknownSize()) return false;
  const Operands rest = access->operands(access->is(Op::Load) ? 1 : 2);
  redirectAccess(access, pointer, std::vector<Operand>(rest.begin(), rest.end()));
  return true;
}

bool loadInterpolant(Instruction* interpolation) {
  Instruction* pointer = interpolation->operand(kInterpolantPosition);
  if (!pointer->type()->isPointer() || pointer->type()->storageClass() == StorageClass::Input) return false;
  interpolation->setOperand(kInterpolantPosition, Builder(interpolation).load(pointer));
  return true;
}

}  // namespace

bool retypePointers(Function& function, PassContext& /*context*/) {
  bool changed = false;
  const auto flow = controlFlowOf(function);
  for (const Block* block : flow->blocks()) {
    for (Instruction* instruction : block->instructions()) {
      if (derivesPointer(*instruction)) {
        changed |= retypeDerived(function.module(), instruction);
      } else if (instruction->is(Op::Load, Op::Store)) {
        changed |= convertAccess(instruction);
      } else if (isInterpolation(*instruction)) {
        changed |= loadInterpolant(instruction);
      }
    }
  }
  return changed;
}

}  // namespace spvopt
