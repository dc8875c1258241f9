#include "edit/copy_memory.hpp"

namespace spvopt {
namespace {

/// The first mask with its parameters is the target's. It is also the source's, unless a second one follows.
Operands targetOperands(const Instruction& copy) {
  if (copy.operandCount() == 2) return {};
  return copy.operands(2).first(hasBit(copy.literal(2), MemoryAccess::Aligned) ? 2 : 1);
}

Operands sourceOperands(const Instruction& copy) {
  const Operands second = copy.operands(2 + targetOperands(copy).size());
  return second.empty() ? targetOperands(copy) : second;
}

}  // namespace

Instruction* loadCopySource(Builder& builder, const Instruction& copy) {
  // One of the two pointers may be untyped.
  const Type* typed = copy.operand(copy.operand(0)->type()->isPointer() ? 0 : 1)->type();
  Instruction* load = builder.emit(Op::Load, typed->pointee(), {copy.operand(1)});
  builder.module().appendOperands(load, sourceOperands(copy));
  return load;
}

Instruction* storeCopyTarget(Builder& builder, const Instruction& copy, Instruction* value) {
  Instruction* store = builder.store(copy.operand(0), value);
  builder.module().appendOperands(store, targetOperands(copy));
  return store;
}

}  // namespace spvopt
