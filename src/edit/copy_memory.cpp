#include "edit/copy_memory.hpp"

#include <algorithm>

namespace spvopt {
namespace {

/// The bits of a mask that have a parameter, in the order of their parameters.
constexpr MemoryAccess kBitsWithParameter[] = {MemoryAccess::Aligned, MemoryAccess::MakePointerAvailable,
                                               MemoryAccess::MakePointerVisible, MemoryAccess::AliasScopeINTELMask,
                                               MemoryAccess::NoAliasINTELMask};

/// Returns the mask at the start of `operands`, together with its parameters.
Operands firstMask(Operands operands) {
  if (operands.empty()) return {};
  const auto isSet = [&](MemoryAccess bit) { return hasBit(operands[0].word(), bit); };
  return operands.first(1 + std::ranges::count_if(kBitsWithParameter, isSet));
}

std::vector<Operand> withoutBit(Operands mask, MemoryAccess unwanted) {
  if (mask.empty()) return {};
  std::vector<Operand> kept{Literal(mask[0].word() & ~Literal(unwanted).word)};
  std::size_t next = 1;
  for (const MemoryAccess bit : kBitsWithParameter) {
    if (!hasBit(mask[0].word(), bit)) continue;
    if (bit != unwanted) kept.push_back(mask[next]);
    ++next;
  }
  return kept;
}

std::vector<Operand> targetOperands(const Instruction& copy) {
  return withoutBit(firstMask(copy.operands(2)), MemoryAccess::MakePointerVisible);
}

/// The first mask is the target's. It is also the source's, unless a second one follows.
std::vector<Operand> sourceOperands(const Instruction& copy) {
  const Operands first = firstMask(copy.operands(2));
  const Operands second = copy.operands(2 + first.size());
  return withoutBit(second.empty() ? first : second, MemoryAccess::MakePointerAvailable);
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
