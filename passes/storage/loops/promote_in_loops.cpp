// Scalar promotion in loops (register promotion, after Lu and Cooper): keeps the buffer or Workgroup elements that a
// loop goes back to in local variables.
//
// A driver can rarely do this: it must assume that buffers overlap. The element, or a small box of them, is copied in
// before the loop and out at each exit, and mem2reg then turns the local into phis.
//
//   for (j = 0; j < n; ++j)                  if (0 < n) sum = dst[i];
//     dst[i] += src[j];               =>     for (j = 0; j < n; ++j) sum += src[j];
//                                            if (0 < n) dst[i] = sum;
//
// All loops are planned from one snapshot, the outer ones first. Then the callbacks are asked, and only then is the
// function edited. Only if a region needs a run-time test of its pitch are loops versioned first, and planned again.

#include <algorithm>
#include <unordered_map>

#include "analysis/memory_order.hpp"
#include "edit/ssa_repair.hpp"
#include "edit/versioning.hpp"
#include "passes/passes.hpp"
#include "passes/storage/loops/choice.hpp"
#include "passes/storage/loops/pitch_test.hpp"
#include "passes/storage/loops/rewrite.hpp"
#include "passes/storage/remarks.hpp"

namespace spvopt {
namespace {

/// A loop with this many levels of loops inside it is no scope, so that no block is looked at more often than that.
constexpr std::uint32_t kMaxNestHeight = 6;

bool hasLoop(const Function& function) {
  for (const Block* block : function.blocks()) {
    if (block->isLoopHeader()) return true;
  }
  return false;
}

struct LoopPlan {
  LoopEdges edges;
  std::vector<PromotionPlan> regions;
  /// A test that some of the regions need, and that the code does not make yet.
  std::optional<PitchTest> missingTest;
  /// The regions whose callbacks have all succeeded.
  std::vector<StagedRegion*> staged;
};

/// The block whose pitch is tested before each loop.
using TestedBlocks = std::unordered_map<const Block*, PitchedBlock>;

class LoopPromotion {
 public:
  /// With `tested`, no further loop is versioned.
  LoopPromotion(Function& function, PassContext& context, const TestedBlocks* tested)
      : function_(function),
        context_(context),
        tested_(tested),
        engine_(function.module(), context.options.promotion.get()),
        flow_(controlFlowOf(function)),
        aliasing_(function, context.options.assumeAliasing),
        indices_(function, workgroupSizeOf(function)) {}

  /// Returns whether the function has any access that could be promoted.
  bool plan() {
    if (!collectEvents()) return false;
    planLoops();
    return true;
  }

  bool needsTests() const {
    return std::ranges::any_of(plans_, [](const LoopPlan& plan) { return plan.missingTest.has_value(); });
  }

  /// Adds the missing tests, which ends the use of the plans. Of loops in each other, only the outermost gets one.
  TestedBlocks versionLoops() {
    std::vector<Block*> loops;
    std::vector<const LoopPlan*> plans;
    for (const LoopPlan& plan : plans_) {
      if (!plan.missingTest || (!loops.empty() && flow_->contains(loops.back(), plan.edges.header))) continue;
      loops.push_back(plan.edges.header);
      plans.push_back(&plan);
    }
    if (loops.empty() || !isRepairable(flow_->blocks())) return {};
    const std::vector<LoopBoundary> boundaries = insertPreheadersAndExits(*flow_, loops);
    TestedBlocks tested;
    std::vector<Redefinition> redefinitions;
    for (std::size_t i = 0; i < loops.size(); ++i) {
      versionOnPitch(*flow_, plans[i]->edges, boundaries[i], *plans[i]->missingTest, redefinitions);
      tested.emplace(loops[i], plans[i]->missingTest->block);
    }
    repairSsa(function_, redefinitions);
    return tested;
  }

  /// Carries the plans out. They must need no tests.
  bool promote() {
    remarkOnRefusals();
    for (auto first = plans_.begin(); first != plans_.end();) {
      const auto end = std::find_if(first, plans_.end(), [&](const LoopPlan& plan) {
        return !flow_->contains(first->edges.header, plan.edges.header);
      });
      stageNest({first, end});
      first = end;
    }
    std::erase_if(plans_, [](const LoopPlan& plan) { return plan.staged.empty(); });
    rewrite();
    return !plans_.empty();
  }

 private:
  /// Collects the events of all loops, and returns whether any is an access that could be promoted.
  bool collectEvents() {
    const MemoryOrder order(function_, aliasing_);
    bool hasCandidate = false;
    for (const auto& [instruction, time, effect] : order.events()) {
      if (!flow_->isReachable(instruction->block()) || !flow_->loopOf(instruction->block())) continue;
      const char* blocker = order.describeSynchronization(*instruction);
      const bool touchesImages = effect.reads == Reach::Images || effect.writes == Reach::Images;
      if (!blocker && !touchesImages && !isSharedMemory(effect.read) && !isSharedMemory(effect.written)) continue;
      events_.push_back({instruction, effect, blocker});
      hasCandidate = hasCandidate || (instruction->is(Op::Load, Op::Store) &&
                                      isPromotable(PointerPath(instruction->operand(0)), engine_));
    }
    return hasCandidate;
  }

  std::span<MemoryEvent> eventsIn(const Block* header) {
    const auto firstFrom = [&](std::size_t position) {
      return std::ranges::partition_point(
          events_, [&](const MemoryEvent& event) { return flow_->position(event.instruction->block()) < position; });
    };
    return {firstFrom(flow_->position(header)), firstFrom(flow_->position(header) + flow_->construct(header).size())};
  }

  BlockMap<std::uint32_t> nestHeights() const {
    BlockMap<std::uint32_t> heights(function_);
    for (auto block = flow_->blocks().rbegin(); block != flow_->blocks().rend(); ++block) {
      const Block* outer = (*block)->isLoopHeader() ? flow_->enclosingLoop(*block) : nullptr;
      if (outer) heights[outer] = std::max(heights[outer], heights[*block] + 1);
    }
    return heights;
  }

  /// Most loops have no access that could stay in registers. Only remarks and callbacks need a closer look at those.
  bool isWorthPlanning(const LoopScope& scope) const {
    if (context_.options.wantRemarks || engine_.hasChoice()) return true;
    return std::ranges::any_of(scope.events, [&](const MemoryEvent& event) {
      if (event.isClaimed || !event.instruction->is(Op::Load, Op::Store)) return false;
      const PointerPath path(event.instruction->operand(0));
      return isPromotable(path, engine_) && movesOnlyWithCountedLoops(scope, path);
    });
  }

  void planLoops() {
    ValueRanges ranges(function_, indices_);
    const BlockMap<std::uint32_t> heights = nestHeights();
    for (Block* header : flow_->blocks()) {
      if (!header->isLoopHeader() || heights[header] >= kMaxNestHeight) continue;
      const std::span<MemoryEvent> events = eventsIn(header);
      if (events.empty() || !indices_.loop(header).latch) continue;
      if (!context_.options.wantRemarks && std::ranges::any_of(events, &MemoryEvent::blocker)) continue;
      LoopScope scope(*flow_, indices_, aliasing_, header, events);
      if (!isWorthPlanning(scope)) continue;
      std::optional<PitchTest> test = choosePitchTest(scope, ranges);
      const std::optional<RowPitch> pitch = test ? std::optional(test->block.pitch) : std::nullopt;
      std::vector<PromotionPlan> regions = chooseRegions(scope, ranges, pitch, engine_, context_.options, refusals_);
      if (tested_ || std::ranges::none_of(regions, [](const auto& region) { return region.box.pitch.has_value(); }))
        test.reset();
      if (test) context_.grow(versionedSize(*flow_, flow_->construct(header)));
      if (!regions.empty()) plans_.push_back({std::move(scope.edges), std::move(regions), std::move(test)});
    }
  }

  std::optional<PitchTest> choosePitchTest(const LoopScope& scope, ValueRanges& ranges) const {
    const Block* header = scope.edges.header;
    if (context_.options.optimizeForSize || (tested_ && !tested_->contains(header))) return std::nullopt;
    std::optional<PitchTest> test = findPitchTest(scope, ranges);
    if (!test) return std::nullopt;
    if (tested_) return tested_->at(header) == test->block ? test : std::nullopt;
    const bool hasRoom = versionedSize(*flow_, flow_->construct(header)) <= context_.growthLeft(function_.module());
    return hasRoom ? test : std::nullopt;
  }

  /// An access that several loops refuse gets only the reason of the innermost one.
  void remarkOnRefusals() {
    if (!context_.options.wantRemarks) return;
    std::ranges::stable_sort(refusals_, {}, &Refusal::event);
    for (std::size_t i = 0; i < refusals_.size(); ++i) {
      const auto& [event, reason] = refusals_[i];
      if (event->isClaimed || (i + 1 < refusals_.size() && refusals_[i + 1].event == event)) continue;
      remark(*event->instruction, "stays in memory in this loop: " + reason);
    }
  }

  /// All regions of a nest are allocated before any is released, so that a callback does not hand out storage twice.
  void stageNest(std::span<LoopPlan> nest) {
    std::vector<LoopPlan*> owners;
    const std::size_t first = staged_.size();
    const auto dropLast = [&] {
      remark(*staged_.back().region.accesses[0].instruction, "stays in memory in this loop: a callback failed");
      staged_.pop_back();
      owners.pop_back();
    };
    for (LoopPlan& plan : nest) {
      for (PromotionPlan& region : plan.regions) {
        owners.push_back(&plan);
        if (!staged_.emplace_back(engine_, function_, region).stage()) dropLast();
      }
    }
    for (std::size_t i = staged_.size(); i-- > first;) {
      if (staged_[i].promotion.release()) continue;
      while (staged_.size() > i) dropLast();
    }
    for (std::size_t i = first; i < staged_.size(); ++i) {
      staged_[i].promotion.commit();
      owners[i - first]->staged.push_back(&staged_[i]);
      remarkOnSuccess(staged_[i].region);
    }
  }

  void rewrite() {
    std::vector<Block*> loops;
    bool splitsBlocks = false;
    for (const LoopPlan& plan : plans_) {
      loops.push_back(plan.edges.header);
      for (const StagedRegion* staged : plan.staged) splitsBlocks |= staged->region.hasLazyReads();
    }
    const std::vector<LoopBoundary> boundaries = insertPreheadersAndExits(*flow_, loops);
    for (std::size_t i = 0; i < plans_.size(); ++i) {
      rewriteLoop(*flow_, indices_, plans_[i].edges, boundaries[i], plans_[i].staged);
    }
    // An OpSampledImage may have been parted from its uses.
    if (splitsBlocks) repairSsa(function_);
  }

  void remarkOnSuccess(const PromotionPlan& region) {
    if (!context_.options.wantRemarks) return;
    std::string text = "is kept in a local for this loop: " + std::to_string(region.elementCount) +
                       (region.elementCount == 1 ? " element" : " elements");
    if (region.box.pitch) text += ", where a run-time test shows that its rows do not overlap";
    if (region.in.elements != 0) text += ", copied in before it";
    if (region.hasLazyReads()) text += ", copied in when first read";
    if (region.out.elements != 0) text += ", copied out after it";
    remark(*region.accesses[0].instruction, text);
  }

  void remark(const Instruction& access, const std::string& outcome) {
    remarkOnStorage(context_, function_, access, *rootOf(access.operand(0)), outcome);
  }

  Function& function_;
  PassContext& context_;
  const TestedBlocks* tested_;
  PromotionEngine engine_;
  std::shared_ptr<const ControlFlow> flow_;
  Aliasing aliasing_;
  AffineIndices indices_;
  std::vector<MemoryEvent> events_;  // Of all loops, in the order of ControlFlow::blocks().
  std::vector<Refusal> refusals_;
  std::vector<LoopPlan> plans_;
  std::deque<StagedRegion> staged_;
};

}  // namespace

bool promoteInLoops(Function& function, PassContext& context) {
  if (!function.module().isStructured() || !hasLoop(function)) return false;
  LoopPromotion first(function, context, nullptr);
  if (!first.plan()) return false;
  if (!first.needsTests()) return first.promote();
  const TestedBlocks tested = first.versionLoops();
  LoopPromotion second(function, context, &tested);
  return (second.plan() && second.promote()) || !tested.empty();
}

}  // namespace spvopt
