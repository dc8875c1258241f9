#include "analysis/value_ranges.hpp"

#include <algorithm>

#include "ir/constants.hpp"
#include "ir/signedness.hpp"

namespace spvopt {
namespace {

// These bound the time of one query.
constexpr int kMaxFormDepth = 48;
constexpr int kMaxDepth = 6;
constexpr int kMaxSteps = 96;
constexpr int kMaxFactsOfValue = 6;
/// Larger offsets are not followed, so that the sum of those along a chain fits in 64 bits.
constexpr std::uint64_t kMaxOffset = std::uint64_t{1} << 31;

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

bool isOnlyExitTest(const ControlFlow& flow, const Block& block, const Instruction* condition) {
  if (!block.isLoopHeader() || !twoWayBranch(&block) || block.terminator()->operand(0) != condition) return false;
  const Blocks exits = flow.predecessors(block.merge());
  return exits.size() == 1 && exits[0] == &block;
}

/// Splits `x + 3` into `x` and 3. Any other value has the offset 0.
std::pair<Instruction*, std::uint64_t> splitOffset(Instruction* value) {
  for (std::size_t i = 0; i < 2 && value->is(Op::IAdd) && !value->isDecorated(); ++i) {
    const std::uint64_t offset = constantBits(value->operand(i)).value_or(kMaxOffset);
    if (offset < kMaxOffset) return {withoutCast(value->operand(1 - i)), offset};
  }
  return {value, 0};
}

/// Says of some value that `value + offset comparison other` holds. The sum may wrap.
struct Relation {
  Comparison comparison;
  Instruction* other;
  std::uint64_t offset;
};

/// Returns what it says of the integer `value` that `condition` is `holds`.
std::optional<Relation> relationOf(const Instruction* value, const Instruction& condition, bool holds) {
  const std::optional<Comparison> tested = Comparison::of(condition.op());
  if (!tested || tested->domain == Comparison::Domain::Float || condition.isDecorated()) return std::nullopt;
  // Each use of an OpUndef may see another value.
  if (condition.operand(0)->is(Op::Undef) || condition.operand(1)->is(Op::Undef)) return std::nullopt;
  const Comparison comparison = holds ? *tested : tested->negated();
  for (std::size_t i = 0; i < 2; ++i) {
    Instruction* side = withoutCast(condition.operand(i));
    const auto [base, offset] = side == value ? std::pair(side, std::uint64_t{0}) : splitOffset(side);
    if (base == value) return Relation{i == 0 ? comparison : comparison.swapped(), condition.operand(1 - i), offset};
  }
  return std::nullopt;
}

/// Returns what is known of the operand `arm` of `value`, if that is a select and picks it.
std::optional<Relation> relationOfArm(const Instruction& value, Instruction* arm) {
  if (!value.is(Op::Select) || value.operand(1) == value.operand(2)) return std::nullopt;
  return relationOf(withoutCast(arm), *value.operand(0), arm == value.operand(1));
}

/// A scalar integer with its range in the block of a query.
struct Ranged {
  Instruction* value;
  IntegerRange range;
};

/// The greatest value that a comparison orders as the unsigned one does.
std::uint64_t greatestIn(Comparison::Domain domain, std::uint32_t width) {
  return onesOf(domain == Comparison::Domain::Signed ? width - 1 : width);
}

std::uint64_t magnitudeOf(std::int64_t number) { return number < 0 ? 0 - static_cast<std::uint64_t>(number) : number; }

/// Whether `a + gap <= b`, with no wrapping.
bool isAtMost(std::uint64_t a, std::int64_t gap, std::uint64_t b) {
  return a <= b ? gap <= 0 || b - a >= magnitudeOf(gap) : gap < 0 && a - b <= magnitudeOf(gap);
}

}  // namespace

template <class Predicate>
bool ValueRanges::anyFactIn(const Block* block, const Instruction* subject, Predicate holds) const {
  std::uint32_t link = block ? latestFacts_.get(subject) : 0;
  for (int seen = 0; link != 0 && seen < kMaxFactsOfValue; ++seen) {
    const Fact& fact = facts_[link - 1];
    if (flow_->dominates(fact.block, block) && holds(fact)) return true;
    link = fact.earlier;
  }
  return false;
}

class ValueRanges::Query {
 public:
  Query(ValueRanges& ranges, const Block* block) : ranges_(ranges), block_(block) {}

  std::optional<bool> compare(Comparison comparison, Instruction* left, Instruction* right) {
    const Ranged a = find(left, kMaxDepth);
    const Ranged b = find(right, kMaxDepth);
    unsigned possible = a.range.outcomesAgainst(b.range, comparison.domain);
    const std::uint64_t greatest = greatestIn(comparison.domain, a.range.width);
    const auto order = [&](const Ranged& low, const Ranged& high, unsigned outcome) {
      if (decide(comparison, possible) || high.range.max > greatest) return;
      // Equality must be ruled out too, unless it gives the same result.
      const bool isStrict = ((comparison.outcomes & outcome) == 0) != ((comparison.outcomes & Comparison::kEqual) == 0);
      if (proveAtMost(low, isStrict ? 1 : 0, high, kMaxDepth))
        possible &= isStrict ? outcome : outcome | Comparison::kEqual;
    };
    order(a, b, Comparison::kLess);
    order(b, a, Comparison::kGreater);
    return decide(comparison, possible);
  }

  Ranged find(Instruction* value, int depth) {
    value = withoutCast(value->resolved());
    if (isConstant(value)) return {value, rangeOf(value)};
    if (depth <= 0 || --stepsLeft_ < 0) return {value, IntegerRange::any(widthOf(value))};
    return {value, narrowed(value, rangeOfDefinition(value, depth - 1), depth / 2)};
  }

  IntegerRange narrowed(const Instruction* value, IntegerRange range, int depth) {
    ranges_.anyFactIn(block_, value, [&](const Fact& fact) {
      range = assuming(range, relationOf(value, *fact.condition, fact.holds), depth);
      return false;
    });
    return range;
  }

 private:
  IntegerRange assuming(const IntegerRange& range, const std::optional<Relation>& relation, int depth) {
    if (!relation || relation->offset != 0) return range;
    // A length lies above many indices, and their own lower bounds seldom matter.
    const bool isAbove = (relation->comparison.outcomes & Comparison::kGreater) != 0;
    return range.assuming(relation->comparison, find(relation->other, isAbove ? depth / 2 : depth).range);
  }

  IntegerRange rangeOfDefinition(Instruction* value, int depth) {
    if (value->is(Op::Phi)) {
      // A relaxed integer keeps at least 16 bits.
      const IntegerRange range = rangeOfPhi(*value, depth);
      if (!value->isDecorated() || range.max < signBitOf(16)) return range;
    }
    if (value->isDecorated()) return IntegerRange::any(widthOf(value));
    if (value->is(Op::Load, Op::CompositeExtract)) return rangeOfId(value);
    const auto rangeOfOperand = [&](Instruction* operand) {
      return assuming(find(operand, depth).range, relationOfArm(*value, operand), depth / 2);
    };
    return rangeOfResult(*value, std::cref(rangeOfOperand));
  }

  IntegerRange rangeOfId(Instruction* value) const {
    const IntegerRange any = IntegerRange::any(widthOf(value));
    const Instruction* load = value->is(Op::Load) ? value : value->operand(0);
    if (!load->is(Op::Load) || load->operand(0)->type()->storageClass() != StorageClass::Input) return any;
    if (ranges_.indices_.size()) return ranges_.laneRange(nullptr, value, 0, 0);
    if (builtInOf(load->operand(0)) != BuiltIn::InvocationId) return any;
    const Function& function = ranges_.function_;
    const bool isControlStage = function.isEntryPointOnlyFor({ExecutionModel::TessellationControl});
    if (!isControlStage && !function.isEntryPointOnlyFor({ExecutionModel::Geometry})) return any;
    const ExecutionMode count = isControlStage ? ExecutionMode::OutputVertices : ExecutionMode::Invocations;
    for (const Instruction* mode : function.executionModes()) {
      if (ExecutionMode{mode->literal(1)} == count) return {any.width, 0, mode->literal(2) - std::uint64_t{1}};
    }
    return any;
  }

  const Loop* loopOfPhi(const Instruction& phi) const {
    Block* header = phi.block();
    return header && header->isLoopHeader() && ranges_.flow_->isReachable(header) ? &ranges_.indices_.loop(header)
                                                                                  : nullptr;
  }

  IntegerRange rangeOfPhi(const Instruction& phi, int depth) {
    IntegerRange range = IntegerRange::any(widthOf(&phi));
    const Loop* loop = loopOfPhi(phi);
    if (!loop || loop->exitTests.size() > kMaxSteps || loop->inductionVariables.size() > kMaxSteps) return range;
    const auto counter = std::ranges::find(loop->inductionVariables, &phi, &InductionVariable::phi);
    if (counter == loop->inductionVariables.end() || !counter->constantStep()) return range;
    if (const std::optional<std::uint32_t> last = loop->lastIterationIn(*ranges_.flow_, block_)) {
      const std::int64_t step = *counter->constantStep();
      const IntegerRange start = find(counter->start, depth).range;
      const IntegerRange travel =
          IntegerRange::exactly(range.width, magnitudeOf(step)) * IntegerRange(range.width, 0, *last);
      range = step < 0 ? start - travel : start + travel;
    }
    for (const ExitTest& test : loop->exitTests) {
      if (test.counter.phi != &phi || range.isNonNegative()) continue;
      if (const std::optional<IntegerRange> monotonic = rangeIfMonotonic(test, depth))
        range = range.intersect(*monotonic);
    }
    return range;
  }

  /// Returns the range of the counter of `test`, if by induction no step from a value that passes the test wraps.
  std::optional<IntegerRange> rangeIfMonotonic(const ExitTest& test, int depth) {
    const std::optional<std::int64_t> step = test.counter.constantStep();
    if (!step || test.testsNext) return std::nullopt;
    const Comparison comparison = *Comparison::of(test.predicate);
    const IntegerRange start = find(test.counter.start, depth).range;
    const IntegerRange limit = find(test.limit, depth / 2).range;
    const std::uint64_t stride = magnitudeOf(*step);
    if (*step < 0) {
      const IntegerRange below(start.width, 0, start.max);
      return below.assuming(comparison, limit).min >= stride ? std::optional(below) : std::nullopt;
    }
    const std::uint64_t greatest = greatestIn(comparison.domain, start.width);
    const std::uint64_t last = IntegerRange(start.width, start.min, greatest).assuming(comparison, limit).max;
    if (start.max > greatest || stride > greatest - last) return std::nullopt;
    return IntegerRange(start.width, start.min, std::max(start.max, last + stride));
  }

  /// Whether `low + gap <= high`, where both are read as unsigned and the sum does not wrap. The search goes from `low`
  /// to each value that bounds it from above.
  bool proveAtMost(const Ranged& low, std::int64_t gap, const Ranged& high, int depth) {
    if (low.value == high.value) return gap <= 0 && !low.value->is(Op::Undef);
    if (isAtMost(low.range.max, gap, high.range.min)) return true;
    if (depth == 0 || isConstant(low.value) || --stepsLeft_ < 0) return false;
    const auto provesIt = [&](const Fact& fact) {
      return proveByRelation(low, relationOf(low.value, *fact.condition, fact.holds), gap, high, depth - 1);
    };
    return ranges_.anyFactIn(block_, low.value, provesIt) || proveByDefinition(*low.value, gap, high, depth - 1);
  }

  bool proveByRelation(const Ranged& low, const std::optional<Relation>& relation, std::int64_t gap, const Ranged& high,
                       int depth) {
    if (!relation || (relation->comparison.outcomes & Comparison::kGreater) != 0) return false;
    const auto offset = static_cast<std::int64_t>(relation->offset);
    if (!isAtMost(low.range.max, offset, greatestIn(relation->comparison.domain, low.range.width))) return false;
    const bool isStrict = (relation->comparison.outcomes & Comparison::kEqual) == 0;
    return proveAtMost(find(relation->other, depth), gap - offset - (isStrict ? 1 : 0), high, depth);
  }

  bool proveByDefinition(const Instruction& low, std::int64_t gap, const Ranged& high, int depth) {
    if (low.isDecorated()) return false;
    const auto operand = [&](std::size_t i) { return find(low.operand(i), depth); };
    // The caller knows that `low <= bound + offset`.
    const auto through = [&](const Ranged& bound, std::int64_t offset = 0) {
      return proveAtMost(bound, gap + offset, high, depth);
    };
    switch (low.op()) {
    case Op::IAdd: {
      // A sum that wraps is only smaller for it.
      Ranged base = operand(0);
      Ranged offset = operand(1);
      if (base.range.max < offset.range.max) std::swap(base, offset);
      return offset.range.max < kMaxOffset && through(base, static_cast<std::int64_t>(offset.range.max));
    }
    case Op::ISub: {
      const Ranged base = operand(0);
      const Ranged offset = operand(1);
      return proveAtMost(offset, 0, base, depth) &&
             through(base, -static_cast<std::int64_t>(std::min(offset.range.min, kMaxOffset)));
    }
    case Op::UMod: {
      const Ranged divisor = operand(1);
      return divisor.range.min > 0 && (through(divisor, -1) || through(operand(0)));
    }
    case Op::UDiv: return operand(1).range.min > 0 && through(operand(0));
    case Op::ShiftRightLogical: return operand(1).range.max < widthOf(&low) && through(operand(0));
    case Op::BitwiseAnd: return through(operand(0)) || through(operand(1));
    case Op::ExtInst: return low.glslOp() == Glsl::UMin && (through(operand(2)) || through(operand(3)));
    case Op::Select:
      return std::ranges::all_of(std::array{1U, 2U}, [&](std::size_t i) {
        const Ranged arm = operand(i);
        return through(arm) || proveByRelation(arm, relationOfArm(low, low.operand(i)), gap, high, depth);
      });
    case Op::Phi: {
      const Loop* loop = loopOfPhi(low);
      return loop && loop->exitTests.size() <= kMaxSteps &&
             std::ranges::any_of(loop->exitTests, [&](const ExitTest& test) {
               return test.counter.phi == &low && test.counter.constantStep().value_or(0) < 0 &&
                      rangeIfMonotonic(test, depth) && through(find(test.counter.start, depth));
             });
    }
    default: return false;
    }
  }

  ValueRanges& ranges_;
  const Block* block_;
  int stepsLeft_ = kMaxSteps;
};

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
  attach(fact.condition, fact);
  if (!Comparison::of(fact.condition->op())) return;
  for (Instruction* operand : fact.condition->values()) {
    Instruction* side = withoutCast(operand);
    attach(side, fact);
    if (const auto [base, offset] = splitOffset(side); base != side) attach(base, fact);
  }
}

void ValueRanges::attach(const Instruction* subject, Fact fact) {
  constexpr std::size_t kUsualFacts = 32;
  if (isConstant(subject)) return;
  std::uint32_t& latest = latestFacts_[subject];
  // The walk never returns to the blocks of a fact that it has left.
  while (latest != 0 && !flow_->dominates(facts_[latest - 1].block, fact.block)) latest = facts_[latest - 1].earlier;
  fact.earlier = latest;
  if (facts_.empty()) facts_.reserve(kUsualFacts);
  facts_.push_back(fact);
  latest = static_cast<std::uint32_t>(facts_.size());
}

std::optional<bool> ValueRanges::decideIn(const Block* block, const Instruction* condition) {
  std::optional<bool> known;
  const auto decides = [&](const Fact& fact) {
    return (known = implied(*fact.condition, fact.holds, *condition)).has_value();
  };
  if (anyFactIn(block, condition, decides)) return known;
  const std::optional<Comparison> comparison = Comparison::of(condition->op());
  if (!comparison || condition->isDecorated()) return std::nullopt;
  Instruction* left = condition->operand(0);
  Instruction* right = condition->operand(1);
  if (anyFactIn(block, withoutCast(left), decides) || anyFactIn(block, withoutCast(right), decides)) return known;
  if (comparison->domain == Comparison::Domain::Float || !left->type()->isInt() || widthOf(left) > 64)
    return std::nullopt;
  // The only exit test of a loop is where the ranges of its counters come from, so they would not decide it.
  if (isOnlyExitTest(*flow_, *block, condition)) return std::nullopt;
  return Query(*this, block).compare(*comparison, left, right);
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
  Query query(*this, block);
  // A form sees terms cancel, and reaches further than a query does.
  return query.narrowed(value, laneRange(block, value, 0, 0), kMaxDepth).intersect(query.find(value, kMaxDepth).range);
}

std::optional<std::uint32_t> ValueRanges::maximumIn(const Block* block, Symbol symbol) {
  const IntegerRange range = symbolRange(block, symbol, 0);
  return range.isNonNegative() ? std::optional(static_cast<std::uint32_t>(range.max)) : std::nullopt;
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
    const IntegerRange range = depth == kMaxFormDepth ? any : rangeOfResult(*symbol.value, std::cref(rangeOfOperand));
    known = symbols_.insert_or_assign(symbol.key(), range).first;
  }
  return Query(*this, block).narrowed(symbol.value, known->second, kMaxDepth);
}

}  // namespace spvopt
