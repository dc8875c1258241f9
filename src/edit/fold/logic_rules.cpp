// Comparisons, and the boolean operations that join them.
#include "edit/fold/site.hpp"
#include "ir/comparison.hpp"
#include "ir/constants.hpp"

namespace spvopt::fold {
namespace {

using Domain = Comparison::Domain;

/// The result of a comparison, if the outcomes that can occur settle it.
Instruction* decide(const Site& site, Comparison comparison, unsigned possible) {
  if ((possible & comparison.outcomes) == 0) return site.constant(0);
  return (possible & ~comparison.outcomes) == 0 ? site.constant(1) : nullptr;
}

Instruction* compareAs(const Site& site, Comparison comparison, Pair operands) {
  if (Instruction* decided = decide(site, comparison, comparison.allOutcomes())) return decided;
  // naga reads each float comparison as the operator of C, of which only != holds for NaN.
  const bool isInequality =
      (comparison.outcomes & ~Comparison::kUnordered) == (Comparison::kLess | Comparison::kGreater);
  if (comparison.domain == Domain::Float && isInequality != ((comparison.outcomes & Comparison::kUnordered) != 0))
    return nullptr;
  const std::optional<Op> op = comparison.op();
  return op ? site.become(*op, {operands.left, operands.right}) : nullptr;
}

/// x + 1 == 5, x - y == 0
Instruction* solveEquality(const Site& site, Instruction* side, Instruction* constant) {
  if (!site.sees(side, Op::IAdd, Op::ISub, Op::BitwiseXor)) return nullptr;
  if (!side->is(Op::IAdd) && splatBits(constant) == 0) return site.become(site->op(), side->operands());
  const auto [x, term] = side->is(Op::ISub) ? Pair(side) : Pair(side).constantLast();
  if (!isConstant(term)) return nullptr;
  const Op inverse = side->is(Op::IAdd) ? Op::ISub : side->is(Op::ISub) ? Op::IAdd : Op::BitwiseXor;
  Instruction* solution = site.folder().evaluate(inverse, x->type(), {constant, term}, nullptr);
  return solution ? site.become(site->op(), {x, solution}) : nullptr;
}

std::optional<Comparison> comparisonBehind(const Site& site, Instruction* value) {
  return site.seesThrough(value) ? Comparison::of(value->op()) : std::nullopt;
}

/// a < b || a == b
Instruction* joinComparisons(const Site& site) {
  const auto [first, second] = Pair(site.instruction());
  const std::optional<Comparison> a = comparisonBehind(site, first);
  std::optional<Comparison> b = comparisonBehind(site, second);
  if (!a || !b) return nullptr;
  const Pair operands(first);
  if (Pair(second).beside(operands.left) != operands.right) return nullptr;
  if (second->operand(0) != operands.left) b = b->swapped();
  const Domain domain = a->domain == Domain::AnyInteger ? b->domain : a->domain;
  if (b->domain != domain && b->domain != Domain::AnyInteger) return nullptr;
  return compareAs(site, {domain, site->is(Op::LogicalAnd) ? a->outcomes & b->outcomes : a->outcomes | b->outcomes},
                   operands);
}

Instruction* foldNot(const Site& site) {
  Instruction* x = site->operand(0);
  if (site.sees(x, Op::LogicalNot)) return site.forward(x->operand(0));
  if (site.sees(x, Op::LogicalEqual)) return site.become(Op::LogicalNotEqual, x->operands());
  if (site.sees(x, Op::LogicalNotEqual)) return site.become(Op::LogicalEqual, x->operands());
  const std::optional<Comparison> comparison = comparisonBehind(site, x);
  return comparison ? compareAs(site, comparison->negated(), Pair(x)) : nullptr;
}

Instruction* foldEquivalence(const Site& site) {
  const Pair operands = Pair(site.instruction()).constantLast();
  const Op opposite = site->is(Op::LogicalEqual) ? Op::LogicalNotEqual : Op::LogicalEqual;
  for (const auto [a, b] : {operands, operands.swapped()}) {
    if (site.sees(a, Op::LogicalNot)) return site.become(opposite, {a->operand(0), b});
  }
  if (site->is(Op::LogicalNotEqual)) return foldBitwise(site);
  if (operands.left == operands.right) return site.constant(1);
  const std::optional<std::uint64_t> constant = splatBits(operands.right);
  if (!constant) return nullptr;
  return *constant != 0 ? site.forward(operands.left) : site.become(Op::LogicalNot, {operands.left});
}

}  // namespace

Instruction* foldComparison(const Site& site) {
  std::optional<Comparison> comparison = Comparison::of(site->op());
  if (!comparison) return nullptr;
  const auto [x, y] = Pair(site.instruction()).constantLast();
  if (x != site->operand(0)) comparison = comparison->swapped();
  const bool onFloats = comparison->domain == Domain::Float;
  if (x == y) return decide(site, *comparison, Comparison::kEqual | (onFloats ? Comparison::kUnordered : 0U));
  if (onFloats || !isConstant(y) || !isNumeric(y->type())) return nullptr;
  const unsigned outcomes = rangeOf(x).outcomesAgainst(rangeOf(y), comparison->domain);
  if (Instruction* decided = decide(site, *comparison, outcomes)) return decided;
  return comparison->domain == Domain::AnyInteger ? solveEquality(site, x, y) : nullptr;
}

Instruction* foldLogical(const Site& site) {
  if (!isNumeric(site->type())) return nullptr;
  if (site->is(Op::LogicalNot)) return foldNot(site);
  if (site->is(Op::LogicalEqual, Op::LogicalNotEqual)) return foldEquivalence(site);
  if (Instruction* result = foldBitwise(site)) return result;
  return joinComparisons(site);
}

}  // namespace spvopt::fold
