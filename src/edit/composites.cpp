#include "edit/composites.hpp"

#include "ir/constants.hpp"

namespace spvopt {

Instruction* skipInserts(Instruction* composite, std::uint32_t member) {
  constexpr int kMaxInserts = 32;
  for (int step = 0; step < kMaxInserts && composite->is(Op::CompositeInsert) && composite->literal(2) != member;
       ++step) {
    composite = composite->operand(1);
  }
  return composite;
}

Instruction* findMember(Module& module, Instruction* composite, std::uint32_t member) {
  composite = skipInserts(composite, member);
  if (composite->is(Op::CompositeInsert)) {
    return composite->literal(2) == member && composite->operandCount() == 3 ? composite->operand(0) : nullptr;
  }
  // A vector may be constructed from smaller vectors, and then has fewer operands than members.
  if (composite->is(Op::CompositeConstruct) && composite->operandCount() == composite->type()->memberCount()) {
    return composite->operand(member);
  }
  return constantMember(module, composite, member);
}

Instruction* extractPath(Builder& builder, Instruction* composite, std::span<const std::uint32_t> path) {
  for (; !path.empty(); path = path.subspan(1)) {
    Instruction* known = findMember(builder.module(), composite, path[0]);
    if (!known) break;
    composite = known;
  }
  return builder.extract(composite, path);
}

}  // namespace spvopt
