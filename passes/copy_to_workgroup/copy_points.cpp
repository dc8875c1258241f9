#include "passes/copy_to_workgroup/copy_points.hpp"

#include <algorithm>

#include "edit/cfg_edit.hpp"
#include "edit/loop_edit.hpp"
#include "edit/strip_mine.hpp"
#include "passes/copy_to_workgroup/probe.hpp"

namespace spvopt::tiling {
namespace {

/// Returns the block that now ends before `first`.
Block* cutBefore(Instruction* first) {
  Block* head = first->block();
  splitBlockBefore(first);
  return head;
}

void makeWayForProbes(Function& function, std::span<const StagedScope> scopes) {
  const auto flow = controlFlowOf(function);
  std::vector<Block*> loops;
  for (const StagedScope& scope : scopes) {
    for (const StagedTile& staged : scope.tiles) {
      for (const TileContents::Member& member : staged.tile->contents.members) {
        std::ranges::copy(loopsInTheWay(*flow, member.access->instruction->block()), std::back_inserter(loops));
      }
    }
  }
  InstructionSet done(function.module());
  for (Block* loop : loops) {
    if (done.insert(loop)) absorbContinueConstruct(*flow, loop);
  }
}

/// Scopes are visited from the last to the first, so that the blocks of each are still as the snapshot has them.
class CopyPointInserter {
 public:
  CopyPointInserter(Function& function, Addresses& addresses) : flow_(controlFlowOf(function)), addresses_(addresses) {}

  CopyPoints run(std::span<const StagedScope> scopes) && {
    for (auto scope = scopes.rbegin(); scope != scopes.rend(); ++scope) {
      std::vector<PlacedTile*> tiles;
      for (const StagedTile& staged : scope->tiles) tiles.push_back(place(scope->plan->scope, staged));
      Block* start = scope->plan->scope.loop ? openLoop(*scope->plan, tiles) : cutBefore(scope->plan->scope.first);
      for (PlacedTile* placed : tiles) placed->allocation = start->terminator();
      std::erase_if(tiles, [](const PlacedTile* placed) { return placed->tile().slides; });
      if (!tiles.empty()) addCopyPoint(start, tiles);
    }
    std::ranges::reverse(result_.points);
    return std::move(result_);
  }

 private:
  PlacedTile* place(const CopyScope& scope, const StagedTile& staged) {
    PlacedTile& placed = result_.tiles.emplace_back(PlacedTile{&staged});
    for (const TileContents::Member& member : staged.tile->contents.members)
      placed.accesses.push_back(member.access->instruction);
    Instruction* last = placed.accesses.back();
    const Block* merge = scope.loop ? scope.loop->merge() : mergeAfter(*flow_, scope.first->block(), last->block());
    placed.release = merge ? merge->firstNonPhi() : last->next();
    return &placed;
  }

  /// Adds the copy points after and within a loop, and returns the block before it.
  Block* openLoop(const ScopePlan& plan, const std::vector<PlacedTile*>& tiles) {
    Block* header = plan.scope.loop;
    Block* preheader = flow_->immediateDominator(header);
    std::vector<PlacedTile*> written;
    std::vector<PlacedTile*> sliding;
    for (PlacedTile* placed : tiles) {
      if (placed->staged->copyOut) written.push_back(placed);
      if (placed->tile().slides) sliding.push_back(placed);
    }
    if (!written.empty()) addCopyPoint(cutBefore(header->merge()->firstNonPhi()), written).copiesBack = true;
    if (sliding.empty()) return preheader;

    const StripMined strips = stripMine(header, preheader, flow_->backEdgeBlock(header),
                                        flow_->predecessors(header->merge()), plan.tripsPerTile);
    addresses_.setIteration(header, strips.counter);
    CopyPoint& point = addCopyPoint(strips.stripStart, sliding);
    point.tileLoop = strips.outerHeader;
    point.tripsPerTile = plan.tripsPerTile;
    return preheader;
  }

  /// Puts a copy point on the only edge from `from`.
  CopyPoint& addCopyPoint(Block* from, const std::vector<PlacedTile*>& tiles) {
    Block* before = splitEdge(from, *from->successors());
    return result_.points.emplace_back(CopyPoint{before, splitEdge(before, *before->successors()), tiles});
  }

  std::shared_ptr<const ControlFlow> flow_;
  Addresses& addresses_;
  CopyPoints result_;
};

}  // namespace

CopyPoints insertCopyPoints(Function& function, std::span<const StagedScope> scopes, Addresses& addresses) {
  makeWayForProbes(function, scopes);
  const auto flow = controlFlowOf(function);
  for (Block* block : flow->blocks()) {
    if (block->isLoopHeader()) insertPreheader(*flow, block);
  }
  return CopyPointInserter(function, addresses).run(scopes);
}

}  // namespace spvopt::tiling
