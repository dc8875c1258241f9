#include "analysis/trip_count.hpp"

#include "ir/comparison.hpp"

namespace spvopt {
namespace {

std::optional<TripCount> countOf(AffineIndices& indices, Block* loop, const Guard& test) {
  const Instruction* condition = test.branch->operand(0);
  const bool isNegated = condition->is(Op::LogicalNot);
  if (isNegated) condition = condition->operand(0);
  std::optional<Comparison> stays = Comparison::of(condition->op());
  std::optional<IndexForm> counter = stays ? indices.formOf(condition->operand(0), 0) : std::nullopt;
  std::optional<IndexForm> limit = stays ? indices.formOf(condition->operand(1), 0) : std::nullopt;
  if (!stays || !counter || !limit) return std::nullopt;
  if (test.holds == isNegated) stays = stays->negated();

  const Symbol iteration = Symbol::iterationOf(loop);
  if (counter->factorOf(iteration).isZero()) {
    std::swap(counter, limit);
    stays = stays->swapped();
  }
  const std::int64_t step = counter->factorOf(iteration).asConstant().value_or(0);
  if (step == 0 || !limit->factorOf(iteration).isZero()) return std::nullopt;

  // A falling counter is seen as a rising one. With a step of 1, `!=` ends the loop where `<` does.
  const auto stride = static_cast<std::uint32_t>(std::abs(step));
  unsigned outcomes = (step < 0 ? stays->swapped() : *stays).outcomes;
  if (outcomes == (Comparison::kLess | Comparison::kGreater) && stride == 1) outcomes = Comparison::kLess;
  if ((outcomes & ~Comparison::kEqual) != Comparison::kLess) return std::nullopt;
  const IndexForm gap = (*limit - counter->without(iteration)) * (step < 0 ? -1 : 1);
  const IndexForm roundUp(outcomes == Comparison::kLess ? stride - 1 : stride);
  const bool isSigned = stays->domain == Comparison::Domain::AnyInteger ? condition->operand(0)->type()->isSigned()
                                                                        : stays->domain == Comparison::Domain::Signed;
  return TripCount{loop, test, *counter, isSigned, gap + roundUp, stride};
}

}  // namespace

std::optional<std::uint32_t> TripCount::constant() const {
  const std::optional<std::int64_t> known = distance.asConstant();
  return known ? std::optional(static_cast<std::uint32_t>(*known) / stride) : std::nullopt;
}

std::optional<TripCount> findTripCount(const ControlFlow& flow, AffineIndices& indices, Block* loop) {
  constexpr std::size_t kMaxExitsTried = 8;
  const Block* latch = indices.loop(loop).latch;
  const Blocks exits = flow.predecessors(loop->merge());
  for (const Block* exit : exits.first(std::min(exits.size(), kMaxExitsTried))) {
    Instruction* branch = exit->terminator();
    if (!latch || !branch->is(Op::BranchConditional) || !flow.dominates(exit, latch)) continue;
    if (auto count = countOf(indices, loop, {branch, branch->operand(2) == loop->merge(), true})) return count;
  }
  return std::nullopt;
}

}  // namespace spvopt
