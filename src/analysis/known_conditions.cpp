#include "analysis/known_conditions.hpp"

#include "ir/comparison.hpp"
#include "ir/constants.hpp"

namespace spvopt {
namespace {

/// What `condition` is, given that `known` has `value`.
std::optional<bool> implied(const Instruction& known, bool value, const Instruction& condition) {
  if (&known == &condition) return value;
  if (condition.is(Op::LogicalNot) && condition.operand(0) == &known) return !value;
  std::optional<Comparison> given = Comparison::of(known.op());
  const std::optional<Comparison> asked = Comparison::of(condition.op());
  // A relaxed comparison may see other values than an exact one.
  if (!given || !asked || known.isDecorated() || condition.isDecorated()) return std::nullopt;
  if (known.operand(0) != condition.operand(0) || known.operand(1) != condition.operand(1)) {
    if (known.operand(0) != condition.operand(1) || known.operand(1) != condition.operand(0)) return std::nullopt;
    given = given->swapped();
  }
  constexpr auto kEquality = Comparison::Domain::AnyInteger;
  if (given->domain != asked->domain && given->domain != kEquality && asked->domain != kEquality) return std::nullopt;
  const unsigned possible = (value ? *given : given->negated()).outcomes;
  if ((possible & asked->outcomes) == 0) return false;
  return (possible & ~asked->outcomes) == 0 ? std::optional(true) : std::nullopt;
}

const Instruction* twoWayBranch(const Block* block) {
  const Instruction* branch = block ? block->terminator() : nullptr;
  return branch && branch->is(Op::BranchConditional) && branch->operand(1) != branch->operand(2) ? branch : nullptr;
}

}  // namespace

void KnownConditions::enter(const Block* block) {
  const Instruction* branch = twoWayBranch(flow_.immediateDominator(block));
  if (!branch || flow_.predecessors(block).size() != 1) return;
  const bool value = branch->operand(1) == block;
  const Instruction* condition = branch->operand(0);
  learn({condition, value, block});
  if (!condition->is(value ? Op::LogicalAnd : Op::LogicalOr)) return;
  for (const Instruction* term : condition->values()) learn({term, value, block});
}

void KnownConditions::learn(const Fact& fact) {
  if (isConstant(fact.condition) || fact.condition->is(Op::Undef)) return;
  truths_[fact.condition] = fact;
  if (Comparison::of(fact.condition->op())) comparisons_[fact.condition->operand(0)] = fact;
}

std::optional<bool> KnownConditions::apply(const Fact* fact, const Block* block, const Instruction& condition) const {
  if (!fact || !flow_.dominates(fact->region, block)) return std::nullopt;
  return implied(*fact->condition, fact->value, condition);
}

std::optional<bool> KnownConditions::in(const Block* block, const Instruction* condition) const {
  std::optional<bool> known = apply(truths_.find(condition), block, *condition);
  if (known || !Comparison::of(condition->op())) return known;
  known = apply(comparisons_.find(condition->operand(0)), block, *condition);
  return known ? known : apply(comparisons_.find(condition->operand(1)), block, *condition);
}

std::optional<bool> KnownConditions::onEdge(const Block* from, const Block* to, const Instruction* condition) const {
  const Instruction* branch = twoWayBranch(from);
  if (branch && !isConstant(condition) && !condition->is(Op::Undef)) {
    if (const std::optional<bool> known = implied(*branch->operand(0), branch->operand(1) == to, *condition))
      return known;
  }
  return in(from, condition);
}

}  // namespace spvopt
