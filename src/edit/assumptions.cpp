#include "edit/assumptions.hpp"

#include <algorithm>

#include "ir/constants.hpp"

namespace spvopt {
namespace {

using Domain = Comparison::Domain;
using Range = RuntimeTest::Range;

constexpr std::size_t kMaxChecks = 32;
/// This limit on the values that one assumption looks at also bounds the depth of the recursion.
constexpr int kMaxSteps = 48;

struct Choice {
  Instruction* condition;
  Instruction* ifTrue;
  Instruction* ifFalse;
};

/// Sees a select, or a phi at the end of a two-armed selection, as a choice between two values.
std::optional<Choice> asChoice(const ControlFlow& flow, const Instruction& value) {
  if (value.is(Op::Select)) return Choice{value.operand(0), value.operand(1), value.operand(2)};
  const Block* header = value.is(Op::Phi) && value.operandCount() == 4 ? flow.headerMergingAt(value.block()) : nullptr;
  if (!header || header->isLoopHeader() || !header->terminator()->is(Op::BranchConditional)) return std::nullopt;
  const Instruction* branch = header->terminator();
  const auto isFromArm = [&](std::uint32_t entry, std::uint32_t arm) {
    const Block* source = value.blockOperand(entry + 1);
    const Block* start = branch->blockOperand(arm);
    return start == value.block() ? source == header
                                  : flow.predecessors(start).size() == 1 && flow.dominates(start, source);
  };
  for (const std::uint32_t first : {0, 2}) {
    if (isFromArm(first, 1) && isFromArm(2 - first, 2)) {
      return Choice{branch->operand(0), value.operand(first), value.operand(2 - first)};
    }
  }
  return std::nullopt;
}

/// For min, max and clamp, returns how the first operand compares with each other one where the result equals it.
std::vector<Op> unclampedOrders(Glsl op) {
  switch (op) {
  case Glsl::UMin: return {Op::ULessThanEqual};
  case Glsl::SMin: return {Op::SLessThanEqual};
  case Glsl::UMax: return {Op::UGreaterThanEqual};
  case Glsl::SMax: return {Op::SGreaterThanEqual};
  case Glsl::UClamp: return {Op::UGreaterThanEqual, Op::ULessThanEqual};
  case Glsl::SClamp: return {Op::SGreaterThanEqual, Op::SLessThanEqual};
  default: return {};
  }
}

/// Decides the check of a range in which everything is a constant.
std::optional<bool> decide(const Range& range) {
  const std::optional<std::int64_t> limit = range.limit.asConstant();
  if (!limit || !range.base.isZero()) return std::nullopt;
  std::int64_t least = range.low;
  std::int64_t greatest = range.high;
  for (const RuntimeTest::Term& term : range.terms) {
    if (!term.constantSpan()) return std::nullopt;
    (term.isNegative() ? least : greatest) += term.isNegative() ? -*term.constantSpan() : *term.constantSpan();
  }
  const auto read = [&](std::int64_t bits) {
    return range.comparison.domain == Domain::Signed ? asSigned(bits, 32)
                                                     : std::int64_t{static_cast<std::uint32_t>(bits)};
  };
  const auto holdsAt = [&](std::int64_t end) { return range.comparison.holdsFor(read(end), read(*limit)); };
  return read(least) <= read(greatest) && (range.comparison.outcomes == 0 || (holdsAt(least) && holdsAt(greatest)));
}

bool hasRoom(const Range& range) {
  std::int64_t span = range.high - range.low;
  for (const RuntimeTest::Term& term : range.terms)
    span += std::min(term.constantSpan().value_or(0), Range::kMaxConstantSpan);
  return span < Range::kMaxConstantSpan;
}

/// Lets one check serve the taps of an unrolled window, which differ only in their offsets.
bool widen(Range& known, const Range& other) {
  const bool isAlike = known.base == other.base && known.terms == other.terms && known.limit == other.limit &&
                       known.comparison.domain == other.comparison.domain &&
                       known.comparison.outcomes == other.comparison.outcomes;
  if (!isAlike) return false;
  Range both = known;
  both.low = std::min(known.low, other.low);
  both.high = std::max(known.high, other.high);
  if (!hasRoom(both)) return false;
  known = std::move(both);
  return true;
}

}  // namespace

void Assumptions::focus(const Block* block, bool isCertain) {
  block_ = block;
  isCertain_ = isCertain;
  steps_ = kMaxSteps;
}

bool Assumptions::assume(const Guard& guard) {
  Block* loop = place_.flow->loopOf(guard.branch->block());
  const std::optional<TripCount> count = loop ? findTripCount(*place_.flow, *place_.indices, loop) : std::nullopt;
  if (count && count->test.branch == guard.branch) {
    focus(guard.branch->block(), guard.isCertain);
    return guard.holds == count->test.holds && assumeTrips(loop);
  }
  if (!assumeWithoutFolding(guard)) return false;
  test_.guards.push_back(guard);
  return true;
}

bool Assumptions::assumeAll(std::span<const Guard> guards) {
  return std::ranges::all_of(guards, [&](const Guard& guard) { return assume(guard); });
}

bool Assumptions::assumeWithoutFolding(const Guard& guard) {
  focus(guard.branch->block(), guard.isCertain);
  return guard.branch->is(Op::BranchConditional) && assumeValue(guard.branch->operand(0), 0, guard.holds);
}

void Assumptions::assumeValueOf(Instruction* specConstant, std::uint32_t value) {
  add(RuntimeTest::Equality{{Symbol::Value, 0, specConstant}, value}, {}, true);
}

template <class First, class Second>
bool Assumptions::either(First first, Second second) {
  std::vector<RuntimeTest::Check> before = test_.checks;
  if (first()) return true;
  test_.checks = std::move(before);
  return second();
}

bool Assumptions::assumeValue(Instruction* condition, std::uint32_t lane, bool holds) {
  if (--steps_ < 0 || condition->is(Op::Undef)) return false;
  if (const std::optional<bool> known = constantBool(condition)) return *known == holds;
  const Symbol self{Symbol::Value, condition->type()->isVector() ? lane : 0, condition};
  if (isInvariant(self)) {
    return add(RuntimeTest::Equality{self, holds ? 1U : 0U}, {&self, 1}, isCertain_);
  }
  const auto operand = [&](std::size_t i) { return assumeValue(condition->operand(i), lane, holds); };
  switch (condition->op()) {
  case Op::LogicalNot: return assumeValue(condition->operand(0), lane, !holds);
  case Op::LogicalAnd:
  case Op::LogicalOr:
    if (holds == condition->is(Op::LogicalAnd)) return operand(0) && operand(1);
    return either([&] { return operand(0); }, [&] { return operand(1); });
  case Op::All:
  case Op::Any:
    for (std::uint32_t each = 0; each < condition->operand(0)->type()->laneCount(); ++each) {
      if (!assumeValue(condition->operand(0), each, holds)) return false;
    }
    return true;
  case Op::CompositeExtract:
    return condition->operand(0)->type()->isVector() &&
           assumeValue(condition->operand(0), condition->literal(1), holds);
  default: break;
  }
  if (const std::optional<Choice> choice = asChoice(*place_.flow, *condition)) {
    const auto takes = [&](bool arm) {
      return assumeValue(choice->condition, lane, arm) &&
             assumeValue(arm ? choice->ifTrue : choice->ifFalse, lane, holds);
    };
    return either([&] { return takes(true); }, [&] { return takes(false); });
  }
  const std::optional<Comparison> comparison = Comparison::of(condition->op());
  if (!comparison || (comparison->domain != Domain::Signed && comparison->domain != Domain::Unsigned)) return false;
  return assumeCompared(condition->operand(0), holds ? *comparison : comparison->negated(), condition->operand(1),
                        lane);
}

bool Assumptions::assumeCompared(Instruction* left, Comparison comparison, Instruction* right, std::uint32_t lane) {
  if ((comparison.outcomes & Comparison::kGreater) != 0) return assumeCompared(right, comparison.swapped(), left, lane);
  if (--steps_ < 0) return false;
  // A maximum is below a limit if both its operands are, and likewise for a minimum above one.
  const bool isSigned = comparison.domain == Domain::Signed;
  if (left->glslOp() == (isSigned ? Glsl::SMax : Glsl::UMax) && !isInvariant({Symbol::Value, lane, left})) {
    return assumeCompared(left->operand(2), comparison, right, lane) &&
           assumeCompared(left->operand(3), comparison, right, lane);
  }
  if (right->glslOp() == (isSigned ? Glsl::SMin : Glsl::UMin) && !isInvariant({Symbol::Value, lane, right})) {
    return assumeCompared(left, comparison, right->operand(2), lane) &&
           assumeCompared(left, comparison, right->operand(3), lane);
  }
  const std::optional<IndexForm> lesser = laneForm(left, lane);
  const std::optional<IndexForm> greater = laneForm(right, lane);
  return lesser && greater && assumeOrder(*lesser, comparison, *greater);
}

bool Assumptions::assumeOrder(const IndexForm& left, Comparison comparison, const IndexForm& right) {
  if (isInvariant(right)) return assumeRange(left, comparison, right, block_);
  return isInvariant(left) && assumeRange(right, comparison.swapped(), left, block_);
}

bool Assumptions::assumeRange(const IndexForm& form, Comparison comparison, const IndexForm& limit,
                              const Block* block) {
  const std::int64_t offset = form.coefficient({});
  Range range{form - IndexForm(offset), offset, offset, {}, comparison, limit};
  std::vector<Symbol> inputs = limit.symbols();
  for (const Symbol& symbol : form.symbols()) {
    if (isInvariant(symbol)) {
      inputs.push_back(symbol);
      continue;
    }
    std::optional<RuntimeTest::Term> term = termOf(symbol, block);
    if (!term || !isInvariant(term->coefficient = form.factorOf(symbol))) return false;
    range.base = range.base.without(symbol);
    if (term->loop || term->maximum > 0) range.terms.push_back(std::move(*term));
  }
  if (!hasRoom(range)) return false;
  if (const std::optional<bool> outcome = decide(range)) return *outcome;
  for (RuntimeTest::Check& check : test_.checks) {
    if (auto* known = std::get_if<Range>(&check.what); known && widen(*known, range)) return true;
  }
  return add(std::move(range), inputs, isCertain_);
}

bool Assumptions::assumeTrips(Block* loop) {
  if (test_.findTrips(loop)) return true;
  const std::optional<TripCount> count = findTripCount(*place_.flow, *place_.indices, loop);
  const std::uint32_t least = expected_.first == loop ? expected_.second : 1;
  if (!count || !isInvariant(count->distance) || count->constant().value_or(least) < least) return false;
  const Block* testBlock = count->test.branch->block();
  const bool wasCertain = std::exchange(isCertain_, isCertain_ && place_.flow->dominates(testBlock, block_));
  std::vector<RuntimeTest::Check> before = test_.checks;
  const bool isCounted =
      add(RuntimeTest::Trips{*count, least}, count->distance.symbols(), isCertain_) &&
      assumeRange(count->counter, {count->isSigned ? Domain::Signed : Domain::Unsigned, 0}, {}, testBlock);
  isCertain_ = wasCertain;
  if (!isCounted) test_.checks = std::move(before);
  return isCounted;
}

std::optional<RuntimeTest::Term> Assumptions::termOf(const Symbol& symbol, const Block* block) {
  if (symbol.kind == Symbol::LocalId && localIds_ == LocalIds::First) return RuntimeTest::Term{{}, 0};
  if (symbol.kind == Symbol::Iteration) {
    Block* loop = symbol.value->asBlock();
    if (!place_.flow->contains(loop, block)) return std::nullopt;
    if (assumeTrips(loop)) {
      const TripCount& count = test_.countOf(loop);
      const std::int64_t maximum =
          std::int64_t{count.constant().value_or(0)} - (count.isBehindTest(*place_.flow, block) ? 1 : 0);
      return RuntimeTest::Term{{}, maximum, count.constant() ? nullptr : loop};
    }
  }
  const std::optional<std::uint32_t> maximum = place_.ranges->maximumIn(block, symbol);
  return maximum ? std::optional(RuntimeTest::Term{{}, *maximum}) : std::nullopt;
}

std::optional<std::uint32_t> Assumptions::constantMaximumOf(const Symbol& symbol, const Block* block) {
  if (symbol.kind == Symbol::Iteration && !place_.flow->contains(symbol.value->asBlock(), block)) return std::nullopt;
  const std::optional<std::uint32_t> known = place_.ranges->maximumIn(block, symbol);
  if (known || symbol.kind != Symbol::Iteration) return known;
  focus(block, false);
  const std::optional<RuntimeTest::Term> term = termOf(symbol, block);
  return term && !term->loop ? std::optional(static_cast<std::uint32_t>(term->maximum)) : std::nullopt;
}

std::optional<IndexForm> Assumptions::formOf(Instruction* value, const Block* block, bool isCertain) {
  focus(block, isCertain);
  return isConstant(value) || !value->type()->isInt() ? place_.indices->formOf(value) : laneForm(value, 0);
}

std::optional<IndexForm> Assumptions::laneForm(Instruction* value, std::uint32_t lane) {
  std::optional<IndexForm> form = place_.indices->formOf(value, lane);
  for (const Symbol& symbol : form ? form->symbols() : std::vector<Symbol>()) {
    const bool mayClamp = symbol.kind == Symbol::Value && symbol.value->is(Op::ExtInst, Op::Select, Op::Phi);
    if (!mayClamp || --steps_ < 0 || isInvariant(symbol)) continue;
    const auto substitute = [&] {
      const std::optional<IndexForm> operand = unclamp(symbol);
      const std::optional<IndexForm> part = operand ? form->factorOf(symbol).times(*operand) : std::nullopt;
      if (part) form = form->without(symbol) + *part;
      return part.has_value();
    };
    either(substitute, [] { return true; });
  }
  return form;
}

// A clamp of a local id to constants takes effect in all workgroups or in none, and has a range as it is. One that
// depends on the workgroup, or on a run-time limit, only takes effect at the edges of the data.
std::optional<IndexForm> Assumptions::unclamp(const Symbol& symbol) {
  const Instruction& clamp = *symbol.value;
  const std::optional<Choice> choice = asChoice(*place_.flow, clamp);
  const std::vector<Op> orders = unclampedOrders(clamp.glslOp());
  // Without an invariant arm it is no clamp. A long chain of such choices would use up the steps of every search.
  const auto isLimit = [&](Instruction* arm) {
    const std::optional<IndexForm> form = place_.indices->formOf(arm, symbol.lane);
    return form && isInvariant(*form);
  };
  if (choice && !isLimit(choice->ifTrue) && !isLimit(choice->ifFalse)) return std::nullopt;
  std::vector<Instruction*> operands;
  if (choice) operands = {choice->ifTrue, choice->ifFalse};
  for (std::size_t i = 0; !orders.empty() && i <= orders.size(); ++i) operands.push_back(clamp.operand(2 + i));
  std::vector<IndexForm> forms;
  // The test does not know yet which arm of a phi is taken, so it cannot repeat their loads.
  const bool wasCertain = std::exchange(isCertain_, isCertain_ && !clamp.is(Op::Phi));
  for (Instruction* operand : operands) {
    if (std::optional<IndexForm> form = laneForm(operand, symbol.lane)) forms.push_back(std::move(*form));
  }
  isCertain_ = wasCertain;
  if (forms.empty() || forms.size() != operands.size()) return std::nullopt;
  const bool isSwapped = forms.size() == 2 && isInvariant(forms[0]);
  if (isSwapped) std::swap(forms[0], forms[1]);

  bool isAtEdge = std::ranges::count(forms[0].symbols(), Symbol::WorkgroupId, &Symbol::kind) > 0;
  for (std::size_t i = 1; i < forms.size(); ++i) {
    if (!isInvariant(forms[i])) return std::nullopt;
    if (!choice && !assumeOrder(forms[0], *Comparison::of(orders[i - 1]), forms[i])) return std::nullopt;
    isAtEdge |= !forms[i].asConstant();
  }
  if (!isAtEdge || (choice && !assumeValue(choice->condition, symbol.lane, !isSwapped))) return std::nullopt;
  return forms[0];
}

bool Assumptions::isInvariant(const Symbol& symbol) const {
  switch (symbol.kind) {
  case Symbol::Value: return rematerialize({&symbol, 1}).has_value();
  case Symbol::Iteration: return place_.flow->contains(symbol.value->asBlock(), place_.loop);
  case Symbol::LocalId: return localIds_ == LocalIds::Own;
  case Symbol::WorkgroupId: break;
  }
  return true;
}

bool Assumptions::isInvariant(const IndexForm& form) const {
  return std::ranges::all_of(form.symbols(), [&](const Symbol& symbol) { return isInvariant(symbol); });
}

std::optional<Rematerialization> Assumptions::rematerialize(std::span<const Symbol> symbols) const {
  std::vector<Instruction*> values;
  for (const Symbol& symbol : symbols) {
    if (symbol.kind == Symbol::Value) values.push_back(symbol.value);
  }
  return Rematerialization::find(values, place_.rules);
}

bool Assumptions::comesLater(std::span<const Symbol> symbols, const Block* block) const {
  return std::ranges::any_of(symbols, [&](const Symbol& symbol) {
    const Block* place = symbol.kind == Symbol::Value ? symbol.value->block() : nullptr;
    return place && place_.flow->position(place) > place_.flow->position(block);
  });
}

bool Assumptions::add(decltype(RuntimeTest::Check::what) what, std::span<const Symbol> inputs, bool isCertain) {
  std::optional<Rematerialization> plan = rematerialize(inputs);
  isCertain = isCertain && !comesLater(inputs, block_);
  if (!plan || (!isCertain && !plan->isSpeculatable()) || test_.checks.size() == kMaxChecks) return false;
  test_.checks.push_back({std::move(what), std::move(*plan)});
  return true;
}

}  // namespace spvopt
