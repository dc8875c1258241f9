#include "passes/copy_to_workgroup/convergence.hpp"

#include <algorithm>

#include "edit/versioning.hpp"
#include "ir/effects.hpp"

namespace spvopt::tiling {
namespace {

constexpr const char* kDivergent =
    "not all invocations may reach it; a guard before it must compare ids or counters with a uniform limit";

/// Returns the last block before `block` that all invocations run together, and whose construct holds `block`.
Block* lastUniformBlock(const Kernel& kernel, Block* block) {
  const ControlFlow& flow = *kernel.flow;
  for (Block* above = flow.immediateDominator(block);; above = flow.immediateDominator(above)) {
    const Block* header = flow.enclosingHeader(above);
    const bool holdsBlock = !header || flow.contains(header, block);
    if (above == kernel.function.entry() ||
        (holdsBlock && !above->isLoopHeader() && kernel.uniformity.isUniformBlock(above))) {
      return above;
    }
  }
}

/// Returns the guards on the way from `first` to `start`, with the exits of the loops in between.
std::optional<std::vector<Guard>> guardsOnWay(const ControlFlow& flow, Block* first, Block* start) {
  std::optional<std::vector<Guard>> guards = findGuards(flow, first, start);
  for (Block* loop = flow.enclosingLoop(start); guards && loop && !flow.contains(loop, first);
       loop = flow.enclosingLoop(loop)) {
    const std::optional<std::vector<Guard>> exits = findExitGuards(flow, loop);
    if (!exits) return std::nullopt;
    std::ranges::copy(*exits, std::back_inserter(*guards));
  }
  return guards && mergeGuards(flow, *guards) ? guards : std::nullopt;
}

bool assumeDivergentGuards(const Kernel& kernel, Assumptions& assumptions, std::vector<Guard> guards) {
  bool hasSkipped = false;
  for (Guard& guard : guards) {
    const std::vector<Guard>& known = assumptions.test().guards;
    if (const auto same = std::ranges::find(known, guard.branch, &Guard::branch); same != known.end()) {
      if (same->holds != guard.holds) return false;
    } else if (kernel.uniformity.isUniformAt(guard.branch->operand(0), guard.branch->block())) {
      // All invocations go the same way here, which may lead away from the later guards.
      hasSkipped = true;
    } else {
      guard.isCertain &= !hasSkipped;
      if (!assumptions.assume(guard)) return false;
    }
  }
  return true;
}

bool planRegion(Kernel& kernel, ScopePlan& plan, std::span<const ScopePlan> earlier) {
  const ControlFlow& flow = *kernel.flow;
  Block* start = plan.scope.first->block();
  Block* first = lastUniformBlock(kernel, start);
  GuardedRegion region{first->terminator(), plan.scope, kernel.assumptionsBefore(first->terminator())};
  // Scopes behind the same guard share its region. Otherwise regions and scopes must not overlap in part.
  const Time time = kernel.order.timeOf(region.first);
  for (const ScopePlan& other : earlier) {
    if (other.region && other.region->first == region.first) {
      region.assumptions = other.region->assumptions;
      region.size = other.region->size;
    } else if (other.delaysReturns || (other.region && time < kernel.order.timeOf(other.scope.endAtLevelOf(
                                                                  flow, other.region->first->block())))) {
      return false;
    }
    if (other.scope.interval.contains(time) && other.scope.last != region.first) return false;
  }

  const Block* last = plan.scope.endAtLevelOf(flow, first)->block();
  const std::optional<std::vector<Guard>> guards = guardsOnWay(flow, first, start);
  if (!guards || !canVersion(flow, first, last) || !assumeDivergentGuards(kernel, region.assumptions, *guards))
    return false;
  const Uniformity uniformity(kernel.function, kernel.aliasing, kernel.stableLoads, region.assumptions.test().guards);
  if (!uniformity.isEnteredTogether(start)) return false;

  const std::uint64_t size =
      versionedSize(flow, flow.layout().subspan(flow.position(first) + 1, flow.position(last) - flow.position(first)));
  plan.growth += size - std::min(size, std::exchange(region.size, size));
  plan.region = std::move(region);
  return true;
}

/// The invocations that would have returned only copy. The first one must go on, or else the buffers may be unbound.
bool planDelayedReturns(const Kernel& kernel, ScopePlan& plan, Assumptions& assumptions,
                        std::span<const ScopePlan> earlier) {
  const ControlFlow& flow = *kernel.flow;
  Block* loop = plan.scope.loop;
  if (flow.enclosingHeader(loop) || !earlier.empty()) return false;
  for (const Block* block : flow.layout().first(flow.position(loop->merge()))) {
    for (const Instruction* instruction : block->instructions()) {
      if (isConvergent(*instruction)) return false;
    }
  }
  const std::optional<std::vector<Guard>> guards = findGuards(flow, kernel.function.entry(), loop);
  Assumptions trial = assumptions;
  trial.setLocalIds(Assumptions::LocalIds::First);
  if (!guards || !std::ranges::all_of(*guards, [&](const Guard& guard) { return trial.assumeWithoutFolding(guard); }))
    return false;
  assumptions = std::move(trial);
  assumptions.setLocalIds(Assumptions::LocalIds::All);
  return plan.delaysReturns = true;
}

}  // namespace

const char* planConvergence(Kernel& kernel, ScopePlan& plan, Assumptions& assumptions,
                            std::span<const ScopePlan> earlier) {
  if (kernel.uniformity.isEnteredTogether(plan.scope.first->block())) return nullptr;
  const bool servesEdges = plan.strips && plan.strips->takesRemainder;
  if (servesEdges && planDelayedReturns(kernel, plan, assumptions, earlier)) return nullptr;
  return planRegion(kernel, plan, earlier) ? nullptr : kDivergent;
}

}  // namespace spvopt::tiling
