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

bool planGuardedCode(Kernel& kernel, ScopePlan& plan, std::span<const ScopePlan> earlier) {
  const ControlFlow& flow = *kernel.flow;
  Block* start = plan.scope.first->block();
  Block* first = lastUniformBlock(kernel, start);
  GuardedCode code{first->terminator(), kernel.assumptionsBefore(first->terminator())};
  // Scopes behind the same guard share one version of the code. Otherwise two versions must not overlap in part.
  const Time time = kernel.order.timeOf(code.first);
  for (const ScopePlan& other : earlier) {
    if (other.guarded && other.guarded->first == code.first) {
      code.assumptions = other.guarded->assumptions;
      code.size = other.guarded->size;
    } else if (other.delayFrom || (other.guarded && time < kernel.order.timeOf(other.scope.endBeside(
                                                               flow, other.guarded->first->block())))) {
      return false;
    }
    if (other.scope.interval.contains(time) && other.scope.last != code.first) return false;
  }

  const Block* last = plan.scope.endBeside(flow, first)->block();
  const std::optional<std::vector<Guard>> guards = guardsOnWay(flow, first, start);
  if (!guards || !canVersion(flow, first, last) || !assumeDivergentGuards(kernel, code.assumptions, *guards))
    return false;
  const Uniformity uniformity(kernel.function, kernel.aliasing, kernel.stableLoads, code.assumptions.test().guards);
  if (!uniformity.isEnteredTogether(start)) return false;

  const std::uint64_t size =
      versionedSize(flow, flow.layout().subspan(flow.position(first) + 1, flow.position(last) - flow.position(first)));
  plan.growth += size - std::min(size, std::exchange(code.size, size));
  plan.guarded = std::move(code);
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
  Block* first = lastUniformBlock(kernel, loop);
  const std::optional<std::vector<Guard>> guards = findGuards(flow, first, loop);
  Assumptions trial = assumptions;
  trial.setLocalIds(Assumptions::LocalIds::First);
  if (!guards || !std::ranges::all_of(*guards, [&](const Guard& guard) { return trial.assumeWithoutFolding(guard); }))
    return false;
  assumptions = std::move(trial);
  assumptions.setLocalIds(Assumptions::LocalIds::All);
  plan.delayFrom = first->terminator();
  return true;
}

}  // namespace

const char* planConvergence(Kernel& kernel, ScopePlan& plan, Assumptions& assumptions,
                            std::span<const ScopePlan> earlier) {
  if (kernel.uniformity.isEnteredTogether(plan.scope.first->block())) return nullptr;
  const bool servesEdges = plan.strips && plan.strips->takesRemainder;
  if (servesEdges && planDelayedReturns(kernel, plan, assumptions, earlier)) return nullptr;
  return planGuardedCode(kernel, plan, earlier) ? nullptr : kDivergent;
}

}  // namespace spvopt::tiling
