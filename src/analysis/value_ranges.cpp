#include "analysis/value_ranges.hpp"

#include "ir/constants.hpp"

namespace spvopt {
namespace {

constexpr int kMaxDepth = 48;

/// Returns the result of `comparison` if all `possible` outcomes agree on it.
std::optional<bool> decide(Comparison comparison, unsigned possible) {
  if ((possible & comparison.outcomes) == 0) return false;
  return (possible & ~comparison.outcomes) == 0 ? std::optional(true) : std::nullopt;
}

/// Returns the value of `condition`, if it follows from `known` having `value`.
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
  return decide(*asked, (value ? *given : given->negated()).outcomes);
}

const Instruction* twoWayBranch(const Block* block) {
  const Instruction* branch = block ? block->terminator() : nullptr;
  return branch && branch->is(Op::BranchConditional) && branch->operand(1) != branch->operand(2) ? branch : nullptr;
}

}  // namespace

void ValueRanges::enter(const Block* block) {
  const Instruction* branch = twoWayBranch(flow_->immediateDominator(block));
  if (!branch || flow_->predecessors(block).size() != 1) return;
  const bool value = branch->operand(1) == block;
  const Instruction* condition = branch->operand(0);
  learn({condition, value, block});
  if (!condition->is(value ? Op::LogicalAnd : Op::LogicalOr)) return;
  for (const Instruction* term : condition->values()) learn({term, value, block});
}

void ValueRanges::learn(const Fact& fact) {
  if (isConstant(fact.condition) || fact.condition->is(Op::Undef)) return;
  truths_[fact.condition] = fact;
  if (Comparison::of(fact.condition->op())) comparisons_[fact.condition->operand(0)] = fact;
}

inline const ValueRanges::Fact* ValueRanges::factIn(const Block* block, const InstructionMap<Fact>& facts,
                                                    const Instruction* key) const {
  const Fact* fact = block ? facts.find(key) : nullptr;
  return fact && flow_->dominates(fact->block, block) ? fact : nullptr;
}

std::optional<bool> ValueRanges::decideIn(const Block* block, const Instruction* condition) {
  if (const Fact* fact = factIn(block, truths_, condition)) return fact->holds;
  const std::optional<Comparison> comparison = Comparison::of(condition->op());
  if (!comparison) return std::nullopt;
  bool wasCompared = false;
  for (const Instruction* operand : condition->values()) {
    const Fact* fact = factIn(block, comparisons_, operand);
    if (!fact) continue;
    if (const std::optional<bool> known = implied(*fact->condition, fact->holds, *condition)) return known;
    wasCompared = true;
  }
  // Ranges cost more than facts, so they are only asked where a value is compared again, with a constant.
  const std::optional<std::uint64_t> limit = wasCompared ? constantBits(condition->operand(1)) : std::nullopt;
  if (!limit || comparison->domain == Comparison::Domain::Float || condition->isDecorated()) return std::nullopt;
  const IntegerRange range = rangeIn(block, condition->operand(0));
  return decide(*comparison, range.outcomesAgainst(IntegerRange::exactly(range.width, *limit), comparison->domain));
}

std::optional<bool> ValueRanges::decideOnEdge(const Block* from, const Block* to, const Instruction* condition) {
  const Instruction* branch = twoWayBranch(from);
  if (branch && !isConstant(condition) && !condition->is(Op::Undef)) {
    if (const std::optional<bool> known = implied(*branch->operand(0), branch->operand(1) == to, *condition))
      return known;
  }
  return decideIn(from, condition);
}

IntegerRange ValueRanges::rangeIn(const Block* block, Instruction* value) {
  return narrowed(block, value, laneRange(block, value, 0, 0));
}

std::optional<std::uint32_t> ValueRanges::maximumIn(const Block* block, Symbol symbol) {
  const IntegerRange range = symbolRange(block, symbol, 0);
  return range.isNonNegative() ? std::optional(static_cast<std::uint32_t>(range.max)) : std::nullopt;
}

IntegerRange ValueRanges::narrowed(const Block* block, const Instruction* value, const IntegerRange& range) const {
  const Fact* fact = factIn(block, comparisons_, value);
  const std::optional<Comparison> given = fact ? Comparison::of(fact->condition->op()) : std::nullopt;
  if (!given || fact->condition->isDecorated() || fact->condition->operand(0) != value) return range;
  return range.assuming(fact->holds ? *given : given->negated(), rangeOf(fact->condition->operand(1)));
}

IntegerRange ValueRanges::laneRange(const Block* block, Instruction* value, std::uint32_t lane, int depth) {
  const std::optional<IndexForm> form = indices_.formOf(value, lane);
  if (!form) return rangeOf(value);
  IntegerRange added = IntegerRange::exactly(32, 0);
  IntegerRange subtracted = added;
  for (const IndexForm::Term& term : form->terms()) {
    const bool isNegative = term.signedCoefficient() < 0 && form->terms().size() > 1;
    IntegerRange product = IntegerRange::exactly(32, isNegative ? -term.signedCoefficient() : term.coefficient);
    for (const Symbol& factor : term.monomial.factors()) product = product * symbolRange(block, factor, depth);
    IntegerRange& sum = isNegative ? subtracted : added;
    sum = sum + product;
  }
  return added - subtracted;
}

IntegerRange ValueRanges::symbolRange(const Block* block, Symbol symbol, int depth) {
  const IntegerRange any = IntegerRange::any(32);
  switch (symbol.kind) {
  case Symbol::LocalId: return indices_.size() ? IntegerRange(32, 0, indices_.size()->axes[symbol.lane] - 1) : any;
  case Symbol::WorkgroupId: return any;
  case Symbol::Iteration:
    return {32, 0, indices_.loop(symbol.value->asBlock()).lastIterationIn(*flow_, block).value_or(any.max)};
  case Symbol::Value: break;
  }
  auto known = symbols_.find(symbol.key());
  if (known == symbols_.end()) {
    const auto rangeOfOperand = [&](Instruction* operand) {
      return laneRange(nullptr, operand, symbol.lane, depth + 1);
    };
    const IntegerRange range = depth == kMaxDepth ? any : rangeOfResult(*symbol.value, rangeOfOperand);
    known = symbols_.insert_or_assign(symbol.key(), range).first;
  }
  return narrowed(block, symbol.value, known->second);
}

}  // namespace spvopt
