#include "passes/storage/loops/rewrite.hpp"

#include <cstdlib>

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
      : module_(loop.header->function()->module()), flow_(flow), indices_(indices), loop_(loop), boundary_(boundary) {
    for (StagedRegion* staged : regions) regions_.push_back({*staged});
  }

  void run() {
    for (TrackedRegion& region : regions_) begin(region);
    copyIn();
    for (const TrackedRegion& region : regions_) redirect(region);
    if (boundary_.exit) copyOut(boundary_.exit, false);
    for (Instruction* exit : loop_.returns) copyOut(exit, true);
  }

 private:
  /// A region with the flags that say, at run time, which of its elements are in the local and which were written.
  struct TrackedRegion {
    StagedRegion& staged;
    std::optional<ElementFlags> present;
    std::optional<ElementFlags> written;
  };

  void begin(TrackedRegion& region) const {
    PromotionPlan& plan = region.staged.region;
    if (flow_.enclosingLoop(loop_.header)) forgetContents(region.staged);
    region.staged.promotion.placeAllocation(boundary_.entry);
    if (plan.origin) plan.origin->hoist(boundary_.entry);
    if (plan.hasLazyReads()) region.present.emplace(boundary_.entry, plan.elementCount);
    if (plan.out.certainty == Certainty::Maybe) region.written.emplace(boundary_.entry, plan.elementCount);
    for (Block* inner : plan.loopsToUnroll) module_.rewrite(inner, Op::Label, {Literal(LoopControl::Unroll)});
  }

  /// Keeps mem2reg from carrying the local around an enclosing loop, for the case that nothing is copied in.
  void forgetContents(const StagedRegion& staged) const {
    Instruction* storage = staged.promotion.storage();
    if (staged.region.elementCount > 1 || storage->type()->pointee()->isArray() || storage->isGlobal()) return;
    Builder(boundary_.entry).store(storage, undefValue(module_, storage->type()->pointee()));
  }

  /// The position for code that only runs if the loop is entered. `guarded` keeps it for the next call.
  Instruction* ifEntered(Instruction* position, Instruction*& guarded) {
    if (!isEntered_ && loop_.entryTest) {
      isEntered_ = loop_.entryTest->emit(boundary_.entry)[0];
      if (!loop_.entersIfTrue) isEntered_ = Builder(boundary_.entry).logicalNot(isEntered_);
    }
    if (!guarded) guarded = insertIf(position, isEntered_);
    return guarded;
  }

  void copyIn() {
    Instruction* guarded = nullptr;
    for (const TrackedRegion& region : regions_) {
      const PromotionPlan::Copy& in = region.staged.region.in;
      if (in.elements == 0) continue;
      Instruction* position = in.certainty == Certainty::Always ? boundary_.entry : ifEntered(boundary_.entry, guarded);
      region.staged.placeCopyIn(position);
      if (region.present) region.present->assign(position, in.elements);
    }
  }

  void copyOut(Instruction* exit, bool isPastEntryTest) {
    Instruction* guarded = nullptr;
    for (const TrackedRegion& region : regions_) {
      const PromotionPlan::Copy& out = region.staged.region.out;
      if (out.elements == 0) continue;
      if (!region.written) {
        const bool isSure = out.certainty == Certainty::Always || isPastEntryTest;
        region.staged.placeCopyOut(isSure ? exit : ifEntered(exit, guarded), nullptr);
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
  std::vector<TrackedRegion> regions_;
  Instruction* isEntered_ = nullptr;
};

}  // namespace

void rewriteLoop(const ControlFlow& flow, AffineIndices& indices, const LoopEdges& loop, LoopBoundary boundary,
                 std::span<StagedRegion* const> regions) {
  LoopRewrite(flow, indices, loop, boundary, regions).run();
}

}  // namespace spvopt
