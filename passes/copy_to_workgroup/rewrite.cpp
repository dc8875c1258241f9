// At each copy point:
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
#include "passes/copy_to_workgroup/copy_points.hpp"
#include "passes/copy_to_workgroup/lockstep.hpp"
#include "passes/copy_to_workgroup/probe.hpp"

namespace spvopt::tiling {
namespace {

bool isPhysical(const PlacedTile* placed) { return placed->tile().contents.model().isPhysical(); }

class Rewriter {
 public:
  Rewriter(Function& function, WorkgroupCode& code)
      : function_(function), module_(function.module()), code_(code), addresses_(code), pointAt_(module_) {}

  void run(std::span<const StagedScope> scopes) {
    code_.openPrologue();
    placement_ = insertCopyPoints(function_, scopes, addresses_);
    const auto flow = controlFlowOf(function_);
    computeSlots(*flow);
    for (CopyPoint& point : placement_.points) addProbes(*flow, point);
    // Allocations come after the probes, as they may split the blocks that the probes clone.
    for (const PlacedTile& placed : placement_.tiles) {
      placed.staged->promotion->placeAllocation(placed.allocation);
      placed.staged->promotion->placeRelease(placed.release);
    }

    const bool inLockstep = std::ranges::any_of(scopes, [](const StagedScope& s) { return s.plan->needsLockstep; });
    mayBeInUse_ = flow->enclosingLoop(placement_.points[0].block) != nullptr;
    for (const SyncPoint& sync : inLockstep ? syncPointsInLockstep() : syncPointsInPlace()) emitSyncPoint(sync);
    for (const PlacedTile& placed : placement_.tiles) redirect(placed);
    code_.closePrologue();
    repairSsa(function_);
  }

 private:
  void computeSlots(const ControlFlow& flow) {
    std::size_t maxTiles = 0;
    for (const CopyPoint& point : placement_.points) {
      pointAt_[point.block] = &point;
      maxTiles = std::max(maxTiles, point.tiles.size());
      if (point.tileLoop) addresses_.addCounter(flow, point.tileLoop);
    }
    code_.allowVotes(static_cast<std::uint32_t>(maxTiles + 1));
    for (PlacedTile& placed : placement_.tiles) {
      addresses_.addCounters(flow, placed.tile().contents);
      for (const TileContents::Member& member : placed.tile().contents.members) {
        placed.slots.push_back(addresses_.slotOf(placed.tile(), member));
      }
    }
  }

  void addProbes(const ControlFlow& flow, CopyPoint& point) {
    if (point.copiesBack) return;
    for (PlacedTile* placed : point.tiles) {
      const ProbedCode probed = codeUpTo(flow, point.block, placed->accesses.back()->block());
      for (const PlacedTile* other : point.tiles) {
        if (std::ranges::equal(placed->accesses, other->accesses, {}, &Instruction::block, &Instruction::block) &&
            other->probe) {
          placed->probe = other->probe;
        }
      }
      if (!placed->probe) addProbe(point, *placed, probed);
      if (isPhysical(placed)) addMarking(point, *placed, probed);
    }
  }

  void addProbe(CopyPoint& point, PlacedTile& placed, const ProbedCode& probed) {
    if (placed.tile().hasCostlyProbe) {
      placed.known = addLocalVariable(function_, u32Type(module_));
      Builder(placed.allocation).store(placed.known, u32Constant(module_, kProbeRunning));
    }
    placed.probe = insertProbe(point.before, probed, placed.accesses, placed.known);
  }

  /// A buffer that was safe to copy from once stays so for the rest of the scope.
  void rememberWanted(Instruction* position, const PlacedTile& placed) {
    if (!placed.known) return;
    Builder builder(position);
    builder.store(placed.known, builder.select(placed.isWanted, u32Constant(module_, kProbeHit),
                                               u32Constant(module_, kProbeRunning)));
  }

  /// Lets each invocation flag the elements that it is going to read.
  void addMarking(CopyPoint& point, const PlacedTile& placed, const ProbedCode& probed) {
    std::vector<Instruction*> values = placed.accesses;
    values.insert(values.end(), placed.slots.begin(), placed.slots.end());
    const std::vector<Instruction*> clones = insertDryRun(point.before, probed, values);
    const std::size_t count = placed.accesses.size();
    for (std::size_t i = 0; i < count; ++i) code_.setFlag(clones[i], placed.staged->flags, clones[count + i]);
  }

  std::vector<SyncPoint> syncPointsInPlace() const {
    std::vector<SyncPoint> syncPoints;
    syncPoints.reserve(placement_.points.size());
    for (const CopyPoint& point : placement_.points) syncPoints.push_back({point.block, point.block->terminator()});
    return syncPoints;
  }

  std::vector<SyncPoint> syncPointsInLockstep() {
    std::vector<Block*> blocks;
    blocks.reserve(placement_.points.size());
    for (const CopyPoint& point : placement_.points) blocks.push_back(point.block);
    tidyControlFlow(function_);
    Lockstep lockstep = runInLockstep(function_, blocks);
    for (const auto& [header, counter] : lockstep.iterations) addresses_.setIteration(header, counter);
    return std::move(lockstep.syncPoints);
  }

  void emitSyncPoint(const SyncPoint& sync) {
    const CopyPoint* point = sync.copyPoint ? pointAt_[sync.copyPoint] : nullptr;
    const bool copiesIn = point && !point->copiesBack;
    const std::span<PlacedTile* const> tiles = point ? std::span(point->tiles) : std::span<PlacedTile* const>();
    const bool hasVoted = voteIfNeeded(sync, copiesIn ? tiles : tiles.first(0));
    if (!point) return;
    const bool mayBeInUse = std::exchange(mayBeInUse_, true);
    if (!hasVoted && (mayBeInUse || std::ranges::any_of(tiles, isPhysical))) code_.barrier(sync.position);
    for (const PlacedTile* placed : tiles) {
      rememberWanted(sync.position, *placed);
      copy(sync.position, *point, *placed);
    }
    if (!copiesIn) return;
    code_.barrier(sync.position);
    if (std::ranges::none_of(tiles, isPhysical)) return;
    for (const PlacedTile* placed : tiles) {
      if (isPhysical(placed)) code_.clearFlags(sync.position, placed->staged->flags);
    }
    code_.barrier(sync.position);
  }

  /// Settles which tiles are wanted, and whether the sync point's loop goes on. Returns whether that took a vote.
  bool voteIfNeeded(const SyncPoint& sync, std::span<PlacedTile* const> tiles) {
    std::vector<Instruction*> conditions;
    std::vector<const Instruction*> votedProbes;
    for (PlacedTile* placed : tiles) {
      Builder builder(sync.position);
      Instruction* hits = builder.compare(Op::IEqual, builder.load(placed->probe), u32Constant(module_, kProbeHit));
      placed->isWanted = sync.isHere ? builder.binary(Op::LogicalAnd, sync.isHere, hits) : hits;
      if (placed->tile().hasUniformProbe || std::ranges::count(votedProbes, placed->probe) > 0) continue;
      votedProbes.push_back(placed->probe);
      conditions.push_back(placed->isWanted);
    }
    if (sync.isInLoop) conditions.push_back(sync.isInLoop);
    if (conditions.empty()) return false;

    const std::vector<Instruction*> outcomes = code_.vote(sync.position, conditions);
    for (PlacedTile* placed : tiles) {
      const auto voted = std::ranges::find(votedProbes, placed->probe);
      if (voted != votedProbes.end()) placed->isWanted = outcomes[voted - votedProbes.begin()];
    }
    if (sync.isInLoop) {
      Instruction* isOver = Builder(sync.position).logicalNot(outcomes.back());
      replaceWithBranch(insertIf(sync.position, isOver)->block(), sync.loopExit);
    }
    return true;
  }

  void copy(Instruction* position, const CopyPoint& point, const PlacedTile& placed) {
    const Fragment* fragment = point.copiesBack ? placed.staged->copyOut : placed.staged->copyIn;
    if (!fragment) return;
    position = insertIf(position, placed.isWanted);
    Instruction* firstTrip = nullptr;
    if (point.tileLoop) {
      Builder builder(position);
      firstTrip = builder.binary(Op::IMul, asUnsigned(builder, addresses_.iterationOf(point.tileLoop)),
                                 u32Constant(module_, point.tripsPerTile));
    }
    fragment->placeBefore(position, addresses_.copyInputs(position, placed.tile(), firstTrip));
  }

  void redirect(const PlacedTile& placed) {
    for (std::size_t i = 0; i < placed.slots.size(); ++i) {
      const BufferAccess& access = *placed.tile().contents.members[i].access;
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
  CopyPoints placement_;
  InstructionMap<const CopyPoint*> pointAt_;
  /// Whether some invocation may still be using a tile when another comes to the next copy point.
  bool mayBeInUse_ = false;
};

}  // namespace

void rewriteKernel(Function& function, std::span<const StagedScope> scopes, WorkgroupCode& code) {
  Rewriter(function, code).run(scopes);
}

}  // namespace spvopt::tiling
