#include "passes/storage/loops/rewrite.hpp"

#include <algorithm>
#include <cstdlib>
#include <map>

#include "edit/builder.hpp"
#include "edit/cfg_edit.hpp"
#include "edit/structured.hpp"
#include "ir/constants.hpp"
#include "ir/types.hpp"

namespace spvopt {
namespace {

/// A set of a region's elements in a local variable: a boolean for a single element, and else a mask.
class ElementFlags {
 public:
  ElementFlags(Instruction* entry, std::uint32_t elementCount) : module_(entry->block()->function()->module()) {
    Type* type = elementCount == 1 ? boolType(module_) : u32Type(module_);
    variable_ = addLocalVariable(*entry->block()->function(), type);
    assign(entry, 0);
  }

  bool isMask() const { return !variable_->type()->pointee()->isBool(); }
  Instruction* value(Instruction* position) const { return Builder(position).load(variable_); }
  void assign(Instruction* position, ElementSet elements) const {
    Builder(position).store(variable_, scalarConstant(module_, variable_->type()->pointee(), elements));
  }
  void add(Instruction* position, Instruction* slot) const {
    if (!isMask()) return assign(position, 1);
    Builder builder(position);
    Instruction* before = value(position);
    builder.store(variable_, builder.binary(Op::BitwiseOr, before, bit(position, slot)));
  }
  Instruction* lacks(Instruction* position, Instruction* slot) const {
    Instruction* all = value(position);
    return Builder(position).logicalNot(isMask() ? testBits(position, all, bit(position, slot)) : all);
  }

 private:
  Instruction* bit(Instruction* position, Instruction* slot) const {
    return Builder(position).binary(Op::ShiftLeftLogical, u32Constant(module_, 1), slot);
  }

  Module& module_;
  Instruction* variable_;
};

/// Replaces a load or a store of a vector with one for each lane.
std::vector<Instruction*> splitIntoLanes(Instruction* access) {
  Builder builder(access);
  std::vector<Instruction*> lanes;
  for (std::uint32_t lane = 0; lane < access->operand(0)->type()->pointee()->laneCount(); ++lane) {
    Instruction* pointer = builder.accessChain(access->operand(0), {u32Constant(builder.module(), lane)});
    if (isNonUniform(*access)) builder.module().decorate(pointer, Decoration::NonUniform);
    lanes.push_back(access->is(Op::Load) ? builder.load(pointer)
                                         : builder.store(pointer, builder.extract(access->operand(1), lane)));
  }
  if (access->is(Op::Load)) {
    Instruction* whole =
        builder.emit(Op::CompositeConstruct, access->type(), std::vector<Operand>(lanes.begin(), lanes.end()));
    whole->shareAnnotations(*access);
    access->replaceWith(whole);
  } else {
    access->erase();
  }
  return lanes;
}

class LoopRewrite {
 public:
  LoopRewrite(const ControlFlow& flow, AffineIndices& indices, const LoopEdges& loop, LoopBoundary boundary,
              std::span<StagedRegion* const> regions)
      : module_(loop.header->function()->module()),
        flow_(flow),
        indices_(indices),
        loop_(loop),
        boundary_(boundary),
        entry_(loop.entryTests, boundary.entry) {
    for (StagedRegion* staged : regions) regions_.push_back({*staged});
  }

  void run() {
    for (TrackedRegion& region : regions_) begin(region);
    copyIn();
    for (const TrackedRegion& region : regions_) redirect(region);
    if (boundary_.exit) copyOut(boundary_.exit, 0);
    const bool sharesExit = boundary_.exit && std::ranges::any_of(regions_, isCostlyToCopyOut);
    std::vector<Instruction*> breaks;
    for (const LoopReturn& exit : loop_.returns) {
      if (sharesExit && exit.canBreak) {
        breaks.push_back(exit.instruction);
      } else {
        copyOut(exit.instruction, exit.tests);
      }
    }
    if (!breaks.empty()) returnAfterLoop(breaks);
  }

 private:
  /// A region with the flags that say, at run time, which of its elements are in the local and which were written.
  struct TrackedRegion {
    StagedRegion& staged;
    std::optional<ElementFlags> present;
    std::optional<ElementFlags> written;
  };

  /// The position of the code that runs after each number of entry tests, at one place.
  using GuardedPositions = std::map<std::size_t, Instruction*>;

  static bool isCostlyToCopyOut(const TrackedRegion& region) {
    const PromotionPlan& plan = region.staged.region;
    return plan.out.elements != 0 && (plan.elementCount > 1 || !plan.out.isUnconditional());
  }

  /// Makes returns leave the loop as breaks, so that they share its copies, and return after those.
  void returnAfterLoop(std::span<Instruction* const> returns) const {
    Block* merge = loop_.header->merge();
    for (Instruction* exit : returns) {
      module_.rewrite(exit, Op::Branch, {merge});
      for (Instruction* phi : merge->phis())
        module_.appendOperands(phi, {undefValue(module_, phi->type()), exit->block()});
    }
    if (boundary_.exit->blockOperand(0)->front()->is(Op::Return)) return;
    Instruction* hasReturned = addLocalVariable(*merge->function(), boolType(module_));
    Builder(boundary_.entry).store(hasReturned, boolConstant(module_, false));
    for (Instruction* exit : returns) Builder(exit).store(hasReturned, boolConstant(module_, true));
    module_.rewrite(insertIf(boundary_.exit, Builder(boundary_.exit).load(hasReturned)), Op::Return, {});
  }

  void begin(TrackedRegion& region) const {
    PromotionPlan& plan = region.staged.region;
    if (flow_.enclosingLoop(loop_.header)) forgetContents(region.staged);
    region.staged.promotion.placeAllocation(boundary_.entry);
    if (plan.origin) plan.origin->hoist(boundary_.entry);
    if (plan.hasLazyReads()) region.present.emplace(boundary_.entry, plan.elementCount);
    if (plan.out.needsFlags) region.written.emplace(boundary_.entry, plan.elementCount);
    for (Block* inner : plan.loopsToUnroll) module_.rewrite(inner, Op::Label, {Literal(LoopControl::Unroll)});
  }

  /// Keeps mem2reg from carrying the local around an enclosing loop, for the case that nothing is copied in.
  void forgetContents(const StagedRegion& staged) const {
    Instruction* storage = staged.promotion.storage();
    if (staged.region.elementCount > 1 || storage->type()->pointee()->isArray() || storage->isGlobal()) return;
    Builder(boundary_.entry).store(storage, undefValue(module_, storage->type()->pointee()));
  }

  /// Returns a position before `position` for code that runs only if the loop passes this many entry tests.
  Instruction* ifPassed(std::size_t tests, Instruction* position, GuardedPositions& known) {
    if (tests == 0) return position;
    Instruction*& guarded = known[tests];
    if (!guarded) guarded = insertIf(position, entry_.passes(tests));
    return guarded;
  }

  void copyIn() {
    GuardedPositions guarded;
    for (const TrackedRegion& region : regions_) {
      const PromotionPlan::Copy& in = region.staged.region.in;
      if (in.elements == 0) continue;
      Instruction* position = ifPassed(in.tests, boundary_.entry, guarded);
      region.staged.placeCopyIn(position);
      if (region.present) region.present->assign(position, in.elements);
    }
  }

  void copyOut(Instruction* exit, std::size_t passedTests) {
    GuardedPositions guarded;
    for (const TrackedRegion& region : regions_) {
      const PromotionPlan::Copy& out = region.staged.region.out;
      if (out.elements == 0) continue;
      if (!region.written) {
        region.staged.placeCopyOut(out.tests <= passedTests ? exit : ifPassed(out.tests, exit, guarded), nullptr);
        continue;
      }
      // The origin may depend on loads that only a write makes safe.
      Instruction* written = region.written->value(exit);
      const bool isMask = region.written->isMask();
      Instruction* position = insertIf(exit, isMask ? testBits(exit, written, number(out.elements)) : written);
      region.staged.placeCopyOut(position, isMask ? written : nullptr);
    }
    for (auto region = regions_.rbegin(); region != regions_.rend(); ++region)
      region->staged.promotion.placeRelease(exit);
  }

  void redirect(const TrackedRegion& region) const {
    std::vector<Instruction*> lanes;
    for (const PlannedAccess& access : region.staged.region.accesses) {
      if (access.lane == 0) lanes = splitIntoLanes(access.instruction);
      Instruction* instruction = access.lane == PlannedAccess::kWhole ? access.instruction : lanes[access.lane];
      Instruction* slot = slotOf(access, instruction);
      if (region.present && access.isLazy) {
        Instruction* position = insertIf(instruction, region.present->lacks(instruction, slot));
        region.staged.placeLazyCopy(position, instruction->operand(0), slot);
      }
      if (region.present && (access.isLazy || access.isWrite())) region.present->add(instruction, slot);
      if (region.written && access.isWrite()) region.written->add(instruction, slot);
      region.staged.promotion.redirect(instruction, slot);
    }
  }

  Instruction* slotOf(const PlannedAccess& access, Instruction* position) const {
    Builder builder(position);
    Instruction* slot = number(access.firstSlot);
    for (const AccessRegion::Step& term : access.slotTerms) {
      Instruction* value = term.symbol.kind == Symbol::Value ? term.symbol.value : tripNumber(builder, term.symbol);
      slot = builder.binary(Op::IAdd, slot, builder.binary(Op::IMul, number(term.factor), value));
    }
    return slot;
  }

  Instruction* tripNumber(Builder& builder, Symbol iteration) const {
    const InductionVariable& counter = countingTest(indices_.loop(iteration.value->asBlock()))->counter;
    const std::int64_t step = counter.constantStep().value_or(1);
    Instruction* distance = builder.emit(
        Op::ISub, u32Type(module_), {step > 0 ? counter.phi : counter.start, step > 0 ? counter.start : counter.phi});
    return builder.binary(Op::UDiv, distance, number(std::abs(step)));
  }

  Instruction* number(std::int64_t value) const { return u32Constant(module_, static_cast<std::uint32_t>(value)); }

  Module& module_;
  const ControlFlow& flow_;
  AffineIndices& indices_;
  const LoopEdges& loop_;
  LoopBoundary boundary_;
  EntryConditions entry_;
  std::vector<TrackedRegion> regions_;
};

}  // namespace

void rewriteLoop(const ControlFlow& flow, AffineIndices& indices, const LoopEdges& loop, LoopBoundary boundary,
                 std::span<StagedRegion* const> regions) {
  LoopRewrite(flow, indices, loop, boundary, regions).run();
}

}  // namespace spvopt
