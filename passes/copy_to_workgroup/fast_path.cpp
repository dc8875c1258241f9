#include "passes/copy_to_workgroup/fast_path.hpp"

#include <algorithm>

#include "edit/versioning.hpp"
#include "passes/copy_to_workgroup/convergence.hpp"

namespace spvopt::tiling {
namespace {

using Member = TileContents::Member;

/// Whether the accesses of `members`, which all run for each value of their symbols, touch each slot of the box.
bool coversBox(const Tile& tile, std::span<const Member* const> members) {
  if (members.empty()) return false;
  const std::vector<AccessRegion::Step>& steps = members[0]->steps;
  std::vector<bool> isTouched(tile.slotCount);
  for (const Member* member : members) {
    if (member->steps != steps) continue;
    std::int64_t slot = tile.firstSlotOf(*member);
    for (const AccessRegion::Step& step : steps) {
      slot += std::min<std::int64_t>(step.factor, 0) * step.maximum * tile.pitches[step.dimension];
    }
    isTouched[slot] = true;
  }
  for (const AccessRegion::Step& step : steps) {
    if (step.symbol.kind == Symbol::Value || std::ranges::count(steps, step.symbol, &AccessRegion::Step::symbol) > 1)
      return false;
    // Each round doubles the values of the symbol that have been added.
    for (std::uint64_t done = 1; done <= step.maximum; done += std::min(done, step.maximum + 1 - done)) {
      const std::uint64_t shift =
          std::min(done, step.maximum + 1 - done) * std::abs(step.factor) * tile.pitches[step.dimension];
      for (std::size_t slot = isTouched.size(); slot-- > shift;)
        isTouched[slot] = isTouched[slot] || isTouched[slot - shift];
    }
  }
  return static_cast<double>(std::count(isTouched.begin(), isTouched.end(), true)) ==
         tile.contents.region.elementCount();
}

class FastPathPlanner {
 public:
  FastPathPlanner(Kernel& kernel, ScopePlan& plan)
      : kernel_(kernel),
        flow_(*kernel.flow),
        plan_(plan),
        scope_(plan.scope),
        assumptions_(kernel.assumptionsBefore(scope_)),
        isReached_(kernel.function.module()),
        runsAllTrips_(kernel.function.module()) {}

  std::vector<Obstacle> run(std::span<const ScopePlan> earlier) && {
    if (scope_.loop) {
      assumptions_.expectTrips(scope_.loop, plan_.leastTrips);
      const std::optional<std::vector<Guard>> exits = findRemovableExits(kernel_, scope_);
      runsAllTrips_[scope_.loop] = exits.has_value();
      if (exits) guards_ = *exits;
    }
    for (const Tile& tile : plan_.tiles) {
      for (const Member& member : tile.contents.members) chooseGuards(member.access->instruction->block());
    }
    const Block* start = scope_.first->block();
    if (!scope_.loop && !canVersion(flow_, start, scope_.endBeside(flow_, start)->block())) {
      return {{nullptr, "a branch leaves the selection around it"}};
    }
    if (const char* reason = planConvergence(kernel_, plan_, assumptions_, earlier)) return {{nullptr, reason}};
    if (!assumptions_.assumeAll(guards_)) return {{nullptr, "its guards need too long a test"}};

    std::vector<Obstacle> obstacles;
    for (Tile& tile : plan_.tiles) {
      if (const char* reason = complete(tile)) obstacles.push_back({&tile, reason});
    }
    plan_.test = assumptions_.test();
    return obstacles;
  }

 private:
  /// Adds the guards on the way to an access and the exits of the loops around it, where a test can stand for them.
  void chooseGuards(Block* block) {
    if (isReached_.contains(block)) return;
    const bool isReached = tryToAssume(findGuards(flow_, scope_.first->block(), block));
    isReached_[block] = isReached;
    for (Block* loop = flow_.loopOf(block); isReached && scope_.loop && loop != scope_.loop;
         loop = flow_.enclosingLoop(loop)) {
      if (!runsAllTrips_.contains(loop)) runsAllTrips_[loop] = tryToAssume(findExitGuards(flow_, loop));
    }
  }

  bool tryToAssume(std::optional<std::vector<Guard>> guards) {
    if (!guards || !Assumptions(assumptions_).assumeAll(*guards)) return false;
    std::ranges::copy(guards_, std::back_inserter(*guards));
    if (!mergeGuards(flow_, *guards)) return false;
    guards_ = std::move(*guards);
    return true;
  }

  /// Whether the fast version runs `member` for every value that the tile has room for.
  bool runsThroughout(const Member& member) const {
    Block* block = member.access->instruction->block();
    for (Block* loop = flow_.loopOf(block); scope_.loop && flow_.contains(scope_.loop, loop);
         loop = flow_.enclosingLoop(loop)) {
      if (runsAllTrips_.get(loop) != true || !assumptions_.test().findTrips(loop)) return false;
      const auto step = std::ranges::find(member.steps, Symbol::iterationOf(loop), &AccessRegion::Step::symbol);
      const bool isStrip = plan_.strips && loop == scope_.loop;
      const TripCount& count = assumptions_.test().countOf(loop);
      if (isStrip || step == member.steps.end()) continue;
      if (count.constant() != step->maximum + (count.isBehindTest(flow_, block) ? 1 : 0)) return false;
    }
    return !plan_.strips || !plan_.strips->takesRemainder;
  }

  const char* complete(Tile& tile) {
    bool isReached = false;
    std::vector<const Member*> running;
    for (const Member& member : tile.contents.members) {
      const bool isCertain = isReached_.get(member.access->instruction->block()) == true;
      isReached |= isCertain;
      // The region was found under assumptions about clamps and counts, which the test must now make too.
      const ScopedAccess scoped = analyzeAccess(kernel_, scope_, *member.access, assumptions_, isCertain);
      if (scoped.indices != member.scoped->indices || scoped.lastIteration != member.scoped->lastIteration) {
        return "its index is clamped to a limit that cannot be read ahead";
      }
      const Block* block = member.access->instruction->block();
      if (plan_.strips && tile.contents.isWritten() &&
          !assumptions_.test().countOf(scope_.loop).isBehindTest(flow_, block)) {
        return "it is written, and also accessed in the trip that ends the loop";
      }
      if (isCertain && !member.access->isStore() && runsThroughout(member)) running.push_back(&member);
    }
    if (!isReached)
      return "whether it is read depends on a guard that compares no ids or counters with a uniform limit";
    tile.isExact = coversBox(tile, running);
    if (!tile.isExact && tile.contents.model().isPhysical()) {
      return "the tile would hold elements that are not read, and a physical pointer has no length to check them by";
    }
    tile.origin = assumptions_.rematerialize(tile.contents.fixedSymbols()).value();
    const bool mayReadAhead = running.empty() && !plan_.strips && !tile.origin.isSpeculatable() &&
                              assumptions_.comesLater(tile.contents.fixedSymbols(),
                                                      tile.contents.members.back().access->instruction->block());
    if (mayReadAhead) return "the step of its index is loaded in a part of the loop that may not run";
    return nullptr;
  }

  Kernel& kernel_;
  const ControlFlow& flow_;
  ScopePlan& plan_;
  const CopyScope& scope_;
  Assumptions assumptions_;
  /// The guards in the scope that the test is to stand for, in structured order.
  std::vector<Guard> guards_;
  /// By block and by loop header.
  InstructionMap<std::optional<bool>> isReached_;
  InstructionMap<std::optional<bool>> runsAllTrips_;
};

}  // namespace

std::optional<std::vector<Guard>> findRemovableExits(Kernel& kernel, const CopyScope& scope) {
  std::optional<std::vector<Guard>> exits = findExitGuards(*kernel.flow, scope.loop);
  Assumptions assumptions = kernel.assumptionsBefore(scope);
  return exits && assumptions.assumeAll(*exits) && assumptions.test().findTrips(scope.loop) ? exits : std::nullopt;
}

std::vector<Obstacle> planFastPath(Kernel& kernel, ScopePlan& plan, std::span<const ScopePlan> earlier) {
  return FastPathPlanner(kernel, plan).run(earlier);
}

}  // namespace spvopt::tiling
