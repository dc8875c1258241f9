// Each copy takes this form:
//
//   load       all elements of all tiles
//   barrier    the readers of the last tiles are done
//   store
//   barrier    the tiles are complete

#include "passes/copy_to_workgroup/rewrite.hpp"

#include <algorithm>

#include "edit/branch_folding.hpp"
#include "edit/break_chain.hpp"
#include "edit/cfg_edit.hpp"
#include "edit/hoisting.hpp"
#include "edit/interface.hpp"
#include "edit/structured.hpp"
#include "edit/versioning.hpp"
#include "ir/constants.hpp"
#include "ir/types.hpp"

namespace spvopt::tiling {
namespace {

using Tiles = std::vector<const StagedTile*>;

Tiles tilesOf(const StagedScope& scope, bool sliding) {
  Tiles tiles;
  for (const StagedTile& staged : scope.tiles) {
    if (staged.tile->slides == sliding) tiles.push_back(&staged);
  }
  return tiles;
}

/// Splits the block before `first`, and returns the branch that now leads to it.
Instruction* cutBefore(Instruction* first) {
  const Block* head = first->block();
  splitBlockBefore(first);
  return head->terminator();
}

class Rewriter {
 public:
  Rewriter(Kernel& kernel, WorkgroupCode& code, bool hasDefaultCopies)
      : kernel_(kernel),
        function_(kernel.function),
        module_(function_.module()),
        code_(code),
        forms_(function_, kernel.affine),
        hasDefaultCopies_(hasDefaultCopies) {}

  void run(std::span<const StagedScope> scopes) {
    const auto flow = controlFlowOf(function_);
    for (Block* block : flow->blocks()) {
      if (block->isLoopHeader()) insertPreheader(*flow, block);
    }
    const Boundaries boundaries = cutAtBoundaries(scopes);
    // The guarded code comes first, so that its clones are untouched.
    for (const auto& [code, entry, end] : boundaries.guarded) version(entry, end, code->assumptions.test());
    for (std::size_t i = 0; i < scopes.size(); ++i) {
      mayBeInUse_ = i > 0 || controlFlowOf(function_)->enclosingLoop(scopes[i].plan->scope.first->block());
      scopes[i].plan->strips ? tileStrips(scopes[i]) : tileWhole(scopes[i], boundaries.scopeEnds[i]);
    }
    foldBranches(function_);
    repairSsa(function_, redefinitions_);
    for (const auto& [strips, runsTrip] : peeled_)
      hoistInvariants(*controlFlowOf(function_), kernel_.aliasing, strips, runsTrip);
  }

 private:
  /// The first and the last position of the code that runs if a test passes.
  struct FastVersion {
    Instruction* start;
    Instruction* end;
  };

  /// The plain branches at which versions begin and end. Each belongs to one version alone, so that making one version
  /// moves no boundary of another into it or out of it.
  struct Boundaries {
    struct Guarded {
      const GuardedCode* code;
      Instruction* entry;
      Instruction* end;
    };
    std::vector<Instruction*> scopeEnds;
    std::vector<Guarded> guarded;
  };

  Boundaries cutAtBoundaries(std::span<const StagedScope> scopes) const {
    const auto flow = controlFlowOf(function_);
    Boundaries boundaries;
    for (const StagedScope& staged : scopes) {
      const CopyScope& scope = staged.plan->scope;
      boundaries.scopeEnds.push_back(staged.plan->strips ? nullptr : scope.endBeside(*flow, scope.first->block()));
      const std::optional<GuardedCode>& code = staged.plan->guarded;
      if (!code) continue;
      // Of the plans behind one guard, the last knows all the code.
      if (!boundaries.guarded.empty() && boundaries.guarded.back().entry == code->first) boundaries.guarded.pop_back();
      boundaries.guarded.push_back({&*code, code->first, scope.endBeside(*flow, code->first->block())});
    }
    // Where several boundaries fall before one instruction, they follow each other in this order.
    for (Instruction*& end : boundaries.scopeEnds) end = end ? cutBefore(end) : nullptr;
    for (Boundaries::Guarded& guarded : boundaries.guarded) guarded.end = cutBefore(guarded.end);
    for (Boundaries::Guarded& guarded : boundaries.guarded) guarded.entry = cutBefore(guarded.entry);
    return boundaries;
  }

  /// Versions the code between the plain branches `entry` and `end`.
  FastVersion version(Instruction* entry, Instruction* end, const RuntimeTest& test) {
    const FastVersion fast{splitEdge(entry->block(), entry->blockOperand(0))->terminator(), end};
    if (test.isTrivial()) {
      for (const Guard& guard : test.guards) passGuard(guard, guard.branch);
      return fast;
    }
    Instruction* passes = test.emit(forms_, entry);
    const auto flow = controlFlowOf(function_);
    const std::uint32_t first = flow->position(fast.start->block());
    const Blocks blocks = flow->layout().subspan(first, flow->position(fast.end->block()) + 1 - first);
    versionBlocks(entry, blocks, passes, redefinitions_);
    for (const Guard& guard : test.guards) passGuard(guard, guard.branch);
    return {fast.start, blocks.back()->terminator()};
  }

  void tileWhole(const StagedScope& staged, Instruction* end) {
    const CopyScope& scope = staged.plan->scope;
    Instruction* entry =
        scope.loop ? controlFlowOf(function_)->immediateDominator(scope.loop)->terminator() : cutBefore(scope.first);
    const FastVersion fast = version(entry, end, staged.plan->test);
    if (staged.plan->unrolledTrips > 0) module_.rewrite(scope.loop, Op::Label, {Literal(LoopControl::Unroll)});
    allocate(staged, fast.start);
    copyIn(fast.start, tilesOf(staged, false), nullptr);
    redirect(staged, Cloner(function_), nullptr);
    copyOutAndRelease(staged, fast.end);
  }

  void tileStrips(const StagedScope& staged) {
    const ScopePlan& plan = *staged.plan;
    StripShape shape = plan.strips.value();
    Instruction* resume = nullptr;
    if (plan.delayFrom) std::tie(shape.isActive, resume) = delayReturns(plan.delayFrom, plan.scope.loop);
    // The clone takes along the counters that its slots need.
    for (const StagedTile& tile : staged.tiles) {
      for (const TileContents::Member& member : tile.tile->contents.members) {
        for (const AccessRegion::Step& step : member.steps) {
          if (step.symbol.value) forms_.valueOf(step.symbol);
        }
      }
    }
    Cloner cloner(function_);
    const Strips strips =
        peelStrips(*controlFlowOf(function_), plan.scope.loop, plan.test, shape, forms_, cloner, redefinitions_);
    peeled_.emplace_back(strips, !plan.delayFrom);
    allocate(staged, strips.before);
    copyIn(strips.before, tilesOf(staged, false), nullptr);
    mayBeInUse_ = true;
    copyIn(strips.start, tilesOf(staged, true), strips.firstTrip);
    redirect(staged, cloner, strips.trip);
    copyOutAndRelease(staged, strips.after);
    if (resume) module_.rewrite(insertIf(resume, Builder(resume).logicalNot(shape.isActive)), Op::Return, {});
  }

  /// Lets the invocations that return between `first` and `loop` come to its preheader instead. Returns whether an
  /// invocation would have come there, and the preheader's branch.
  std::pair<Instruction*, Instruction*> delayReturns(Instruction* first, Block* loop) {
    Block* header = first->block();
    Block* body = splitBlockBefore(first);
    const auto flow = controlFlowOf(function_);
    Block* preheader = splitEdge(flow->immediateDominator(loop), loop);
    const Blocks blocks = flow->layout().subspan(flow->position(body), flow->position(loop) - flow->position(body));
    std::vector<Jump> jumps;
    for (Block* block : blocks) {
      const bool returns = flow->isReachable(block) && block->terminator()->is(Op::Return);
      if (returns) replaceWithBranch(block, preheader);
      if (returns || block == flow->immediateDominator(loop))
        jumps.push_back({block, {boolConstant(module_, !returns)}});
    }
    Instruction* isActive = turnJumpsIntoBreaks(blocks, preheader, jumps).at(0);
    openBreakScope(header, body, preheader);
    return {isActive, preheader->terminator()};
  }

  static void allocate(const StagedScope& scope, Instruction* position) {
    for (const StagedTile& tile : scope.tiles) tile.promotion->placeAllocation(position);
  }

  void copyOutAndRelease(const StagedScope& scope, Instruction* position) {
    if (std::ranges::any_of(scope.tiles, &StagedTile::copyOut)) code_.barrier(position);
    for (const StagedTile& tile : scope.tiles) {
      if (tile.copyOut) tile.copyOut->placeBefore(position, copyInputs(position, *tile.tile, nullptr));
    }
    for (const StagedTile& tile : scope.tiles) tile.promotion->placeRelease(position);
  }

  void copyIn(Instruction* position, const Tiles& tiles, Instruction* firstTrip) {
    if (tiles.empty()) return;
    Block* first = position->block();
    const std::uint32_t firstIndex = module_.indexBound();
    Instruction* barrier = mayBeInUse_ ? code_.barrier(position) : nullptr;
    for (const StagedTile* tile : tiles) {
      const std::vector<Instruction*> inputs = copyInputs(position, *tile->tile, firstTrip);
      if (tile->copyIn) tile->copyIn->placeBefore(position, inputs);
      if (!tile->flags) continue;
      listInInterfaces(function_, tile->flags);
      code_.clearFlags(position, tile->flags, inputs[0]);
    }
    if (hasDefaultCopies_) sinkStores(first, firstIndex, barrier, position);
    code_.barrier(position);
  }

  /// Moves the unconditional stores of a copy behind its last load, so that no load waits for another. If the copy has
  /// no branches, the barrier before it goes along.
  static void sinkStores(Block* first, std::uint32_t firstIndex, Instruction* barrier, Instruction* position) {
    std::vector<Instruction*> stores;
    if (barrier && first == position->block()) stores.push_back(barrier);
    for (Block* block = first;; block = block->merge() ? block->merge() : *block->successors()) {
      for (Instruction* store : block->instructions()) {
        if (store->is(Op::Store) && store->index() >= firstIndex) stores.push_back(store);
      }
      if (block == position->block()) break;
    }
    for (Instruction* store : stores) store->moveBefore(position);
  }

  /// Emits the inputs of StagedTile's copies.
  std::vector<Instruction*> copyInputs(Instruction* position, const Tile& tile, Instruction* firstTrip) {
    const TileContents& contents = tile.contents;
    forms_.rematerialize(position, tile.origin);
    Builder builder(position);
    std::vector<Instruction*> inputs{forms_.emit(builder, code_.localIndex()), forms_.valueOf(contents.model().root)};
    for (std::size_t level = 0; level < contents.region.origins.size(); ++level) {
      Sum origin(builder);
      origin.add(forms_.emit(builder, contents.region.indexAt(level).base));
      if (tile.slides && !contents.advances[level].isZero()) {
        origin.add(builder.binary(Op::IMul, firstTrip, forms_.emit(builder, contents.advances[level])));
      }
      inputs.push_back(origin.total());
    }
    for (const AccessRegion::Dimension& dimension : contents.region.dimensions)
      inputs.push_back(forms_.emit(builder, dimension.stride));
    return inputs;
  }

  /// Redirects the clones of the scope's accesses. In strips, `trip` stands for the iteration of the scope's loop.
  void redirect(const StagedScope& scope, const Cloner& cloner, Instruction* trip) {
    forms_.forgetCopies();
    for (const StagedTile& staged : scope.tiles) {
      for (const TileContents::Member& member : staged.tile->contents.members) {
        const BufferAccess& access = *member.access;
        Instruction* instruction = cloner[access.widening ? access.widening : access.instruction];
        Builder builder(instruction);
        Instruction* slot = slotOf(builder, *staged.tile, member, [&](const Symbol& symbol) {
          if (trip && symbol == Symbol::iterationOf(scope.plan->scope.loop)) return trip;
          return forms_.emit(
              builder, symbol.value ? Symbol{Symbol::Value, symbol.lane, cloner[forms_.valueOf(symbol)]} : symbol);
        });
        if (access.isStore()) code_.setFlag(instruction, staged.flags, slot);
        const std::vector<Operand> path(access.lane ? 1 : 0, access.lane ? cloner[access.lane] : nullptr);
        staged.promotion->redirect(instruction, slot, path, code_.memoryOperands());
      }
    }
  }

  template <class ValueOf>
  Instruction* slotOf(Builder& builder, const Tile& tile, const TileContents::Member& member, ValueOf valueOf) const {
    Sum slot(builder);
    for (const AccessRegion::Step& step : member.steps) {
      Instruction* value = valueOf(step.symbol);
      // A device may forgive a stray index into a buffer, but not one into workgroup memory.
      if (std::ranges::count(member.unboundedDimensions, step.dimension) > 0) {
        Instruction* last = u32Constant(module_, step.maximum);
        value = builder.select(builder.compare(Op::ULessThan, value, last), value, last);
      }
      slot.add(value, step.factor * tile.pitches[step.dimension]);
    }
    slot.add(nullptr, tile.firstSlotOf(member));
    return slot.total();
  }

  Kernel& kernel_;
  Function& function_;
  Module& module_;
  WorkgroupCode& code_;
  FormEmitter forms_;
  bool hasDefaultCopies_;
  std::vector<Redefinition> redefinitions_;
  /// The strips, and whether all invocations run their trips.
  std::vector<std::pair<Strips, bool>> peeled_;
  /// Whether some invocation may still be using a tile when another comes to the next copy.
  bool mayBeInUse_ = false;
};

}  // namespace

void rewriteKernel(Kernel& kernel, std::span<const StagedScope> scopes, WorkgroupCode& code, bool hasDefaultCopies) {
  Rewriter(kernel, code, hasDefaultCopies).run(scopes);
}

}  // namespace spvopt::tiling
