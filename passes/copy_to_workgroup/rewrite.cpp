// At each stop:
//
//   probe              would this invocation touch the region?
//   barrier            with the vote on that, if one is needed; the readers of the last tile are done
//   if (wanted) copy
//   barrier            the tile is complete

#include "passes/copy_to_workgroup/rewrite.hpp"

#include <algorithm>

#include "edit/cfg_edit.hpp"
#include "edit/ssa_repair.hpp"
#include "edit/structured.hpp"
#include "ir/constants.hpp"
#include "ir/types.hpp"
#include "passes/copy_to_workgroup/lockstep.hpp"
#include "passes/copy_to_workgroup/probe.hpp"
#include "passes/copy_to_workgroup/stops.hpp"

namespace spvopt::tiling {
namespace {

bool isPhysical(const PlacedTile* placed) { return placed->tile().region.model().isPhysical(); }

class Rewriter {
 public:
  Rewriter(Function& function, WorkgroupCode& code)
      : function_(function), module_(function.module()), code_(code), addresses_(code), stopAt_(module_) {}

  void run(std::span<const StagedScope> scopes) {
    code_.openPrologue();
    stops_ = addStops(function_, scopes, addresses_);
    const auto flow = controlFlowOf(function_);
    computeSlots(*flow);
    for (Stop& stop : stops_.stops) addProbes(*flow, stop);
    // Only now, as these may split the blocks that the probes clone.
    for (const PlacedTile& placed : stops_.tiles) {
      placed.staged->promotion->placeAllocation(placed.allocation);
      placed.staged->promotion->placeRelease(placed.release);
    }

    const bool inLockstep = std::ranges::any_of(scopes, [](const StagedScope& s) { return s.plan->needsLockstep; });
    mayBeInUse_ = flow->enclosingLoop(stops_.stops[0].block) != nullptr;
    for (const Meeting& meeting : inLockstep ? meetInLockstep() : meetInPlace()) hold(meeting);
    for (const PlacedTile& placed : stops_.tiles) redirect(placed);
    code_.closePrologue();
    repairSsa(function_);
  }

 private:
  void computeSlots(const ControlFlow& flow) {
    std::size_t mostTiles = 0;
    for (const Stop& stop : stops_.stops) {
      stopAt_[stop.block] = &stop;
      mostTiles = std::max(mostTiles, stop.tiles.size());
      if (stop.tileLoop) addresses_.addCounter(flow, stop.tileLoop);
    }
    code_.allowVotes(static_cast<std::uint32_t>(mostTiles + 1));
    for (PlacedTile& placed : stops_.tiles) {
      addresses_.addCounters(flow, placed.tile().region);
      for (const Region::Member& member : placed.tile().region.members) {
        placed.slots.push_back(addresses_.slotOf(placed.tile(), member));
      }
    }
  }

  void addProbes(const ControlFlow& flow, Stop& stop) {
    if (stop.copiesBack) return;
    for (PlacedTile* placed : stop.tiles) {
      const ProbedCode probed = codeUpTo(flow, stop.block, placed->accesses.back()->block());
      for (const PlacedTile* other : stop.tiles) {
        if (std::ranges::equal(placed->accesses, other->accesses, {}, &Instruction::block, &Instruction::block) &&
            other->probe) {
          placed->probe = other->probe;
        }
      }
      if (!placed->probe) addProbe(stop, *placed, probed);
      if (isPhysical(placed)) addMarking(stop, *placed, probed);
    }
  }

  void addProbe(Stop& stop, PlacedTile& placed, const ProbedCode& probed) {
    if (placed.tile().hasCostlyProbe) {
      placed.known = addLocalVariable(function_, u32Type(module_));
      Builder(placed.allocation).store(placed.known, u32Constant(module_, kProbeRunning));
    }
    placed.probe = insertProbe(stop.before, probed, placed.accesses, placed.known);
  }

  /// A buffer that was safe to copy from once stays so for the rest of the scope.
  void rememberWanted(Instruction* position, const PlacedTile& placed) {
    if (!placed.known) return;
    Builder builder(position);
    builder.store(placed.known, builder.select(placed.isWanted, u32Constant(module_, kProbeHit),
                                               u32Constant(module_, kProbeRunning)));
  }

  /// Lets each invocation flag the elements that it is going to read.
  void addMarking(Stop& stop, const PlacedTile& placed, const ProbedCode& probed) {
    std::vector<Instruction*> values = placed.accesses;
    values.insert(values.end(), placed.slots.begin(), placed.slots.end());
    const std::vector<Instruction*> clones = insertDryRun(stop.before, probed, values);
    const std::size_t count = placed.accesses.size();
    for (std::size_t i = 0; i < count; ++i) code_.setFlag(clones[i], placed.staged->flags, clones[count + i]);
  }

  std::vector<Meeting> meetInPlace() const {
    std::vector<Meeting> meetings;
    meetings.reserve(stops_.stops.size());
    for (const Stop& stop : stops_.stops) meetings.push_back({stop.block, stop.block->terminator()});
    return meetings;
  }

  std::vector<Meeting> meetInLockstep() {
    std::vector<Block*> blocks;
    blocks.reserve(stops_.stops.size());
    for (const Stop& stop : stops_.stops) blocks.push_back(stop.block);
    tidyControlFlow(function_);
    Lockstep lockstep = runInLockstep(function_, blocks);
    for (const auto& [header, counter] : lockstep.iterations) addresses_.setIteration(header, counter);
    return std::move(lockstep.meetings);
  }

  void hold(const Meeting& meeting) {
    const Stop* stop = meeting.stop ? stopAt_[meeting.stop] : nullptr;
    const bool copiesIn = stop && !stop->copiesBack;
    const std::span<PlacedTile* const> tiles = stop ? std::span(stop->tiles) : std::span<PlacedTile* const>();
    const bool hasVoted = agree(meeting, copiesIn ? tiles : tiles.first(0));
    if (!stop) return;
    const bool mayBeInUse = std::exchange(mayBeInUse_, true);
    if (!hasVoted && (mayBeInUse || std::ranges::any_of(tiles, isPhysical))) code_.barrier(meeting.position);
    for (const PlacedTile* placed : tiles) {
      rememberWanted(meeting.position, *placed);
      copy(meeting.position, *stop, *placed);
    }
    if (!copiesIn) return;
    code_.barrier(meeting.position);
    if (std::ranges::none_of(tiles, isPhysical)) return;
    for (const PlacedTile* placed : tiles) {
      if (isPhysical(placed)) code_.clearFlags(meeting.position, placed->staged->flags);
    }
    code_.barrier(meeting.position);
  }

  /// Settles which tiles are wanted, and whether the meeting's loop goes on. Returns whether that took a vote.
  bool agree(const Meeting& meeting, std::span<PlacedTile* const> tiles) {
    std::vector<Instruction*> conditions;
    std::vector<const Instruction*> votedProbes;
    for (PlacedTile* placed : tiles) {
      Builder builder(meeting.position);
      Instruction* hits = builder.compare(Op::IEqual, builder.load(placed->probe), u32Constant(module_, kProbeHit));
      placed->isWanted = meeting.isHere ? builder.binary(Op::LogicalAnd, meeting.isHere, hits) : hits;
      if (placed->tile().hasUniformProbe || std::ranges::count(votedProbes, placed->probe) > 0) continue;
      votedProbes.push_back(placed->probe);
      conditions.push_back(placed->isWanted);
    }
    if (meeting.isInLoop) conditions.push_back(meeting.isInLoop);
    if (conditions.empty()) return false;

    const std::vector<Instruction*> outcomes = code_.vote(meeting.position, conditions);
    for (PlacedTile* placed : tiles) {
      const auto voted = std::ranges::find(votedProbes, placed->probe);
      if (voted != votedProbes.end()) placed->isWanted = outcomes[voted - votedProbes.begin()];
    }
    if (meeting.isInLoop) {
      Instruction* isOver = Builder(meeting.position).logicalNot(outcomes.back());
      replaceWithBranch(insertIf(meeting.position, isOver)->block(), meeting.loopExit);
    }
    return true;
  }

  void copy(Instruction* position, const Stop& stop, const PlacedTile& placed) {
    const Fragment* fragment = stop.copiesBack ? placed.staged->copyOut : placed.staged->copyIn;
    if (!fragment) return;
    position = insertIf(position, placed.isWanted);
    Instruction* firstTrip = nullptr;
    if (stop.tileLoop) {
      Builder builder(position);
      firstTrip = builder.binary(Op::IMul, asUnsigned(builder, addresses_.iterationOf(stop.tileLoop)),
                                 u32Constant(module_, stop.tripsPerTile));
    }
    fragment->placeBefore(position, addresses_.copyInputs(position, placed.tile(), firstTrip));
  }

  void redirect(const PlacedTile& placed) {
    for (std::size_t i = 0; i < placed.slots.size(); ++i) {
      const BufferAccess& access = *placed.tile().region.members[i].access;
      Instruction* slot = placed.slots[i]->resolved();
      if (access.isStore()) code_.setFlag(access.instruction, placed.staged->flags, slot);
      const std::vector<Operand> path(access.lane ? 1 : 0, access.lane);
      placed.staged->promotion->redirect(access.instruction, slot, path, code_.memoryOperands());
    }
  }

  Function& function_;
  Module& module_;
  WorkgroupCode& code_;
  Addresses addresses_;
  Stops stops_;
  InstructionMap<const Stop*> stopAt_;
  /// Whether some invocation may still be using a tile when another comes to the next stop.
  bool mayBeInUse_ = false;
};

}  // namespace

void rewriteKernel(Function& function, std::span<const StagedScope> scopes, WorkgroupCode& code) {
  Rewriter(function, code).run(scopes);
}

}  // namespace spvopt::tiling
