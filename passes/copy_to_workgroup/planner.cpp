#include "passes/copy_to_workgroup/planner.hpp"

#include <algorithm>
#include <set>

namespace spvopt::tiling {
namespace {

/// A nest with more levels of loops is only tried further in, so no access is looked at more often than this.
constexpr std::uint32_t kMaxLevels = 6;
/// Planning the test of a scope, and rewriting it, take time in the whole kernel. So only this many scopes get that
/// far.
constexpr std::uint32_t kMaxAttempts = 32;

class Planner {
 public:
  Planner(Kernel& kernel, Budget& budget, const PromotionEngine& engine, PassContext& context)
      : kernel_(kernel),
        flow_(*kernel.flow),
        budget_(budget),
        engine_(engine),
        context_(context),
        contents_(kernel.function) {}

  std::vector<ScopePlan> run() && {
    findContents();
    const Blocks layout = flow_.layout();
    for (std::uint32_t at = 0; at < layout.size();) {
      Block* block = layout[at];
      if (!flow_.isReachable(block) || isInOuterContinue(flow_, block)) {
        ++at;
      } else if (block->isLoopHeader()) {
        at = planLoop(block) ? flow_.position(block->merge()) : at + 1;
      } else {
        at = planRuns(block);
      }
    }
    if (context_.options.workgroupCopy.isRequired) requireRoom();
    return std::move(plans_);
  }

 private:
  /// Of a construct.
  struct Contents {
    /// Its own included.
    std::uint32_t loopLevels = 0;
    bool hasBarrier = false;

    bool isStraight() const { return loopLevels == 0 && !hasBarrier; }
  };

  struct Shortage {
    CopyScope scope;
    std::uint64_t bytes;
  };

  void findContents() {
    for (auto at = flow_.blocks().rbegin(); at != flow_.blocks().rend(); ++at) {
      Contents own = contents_[*at];
      if ((*at)->isLoopHeader()) own.loopLevels = ++contents_[*at].loopLevels;
      const Block* header = flow_.enclosingHeader(*at);
      if (!header) continue;
      for (const Instruction* instruction : (*at)->instructions())
        own.hasBarrier |= instruction->is(Op::ControlBarrier);
      Contents& outer = contents_[header];
      outer = {std::max(outer.loopLevels, own.loopLevels), outer.hasBarrier || own.hasBarrier};
    }
  }

  bool planLoop(Block* header) {
    const CopyScope scope{header->front(), kernel_.order.intervalOf(header), header};
    if (kernel_.accessesIn(scope.interval).empty()) return false;
    if (contents_[header].hasBarrier && !context_.options.workgroupCopy.reuseAloneDecides) {
      leaveRemarks(scope,
                   {.reason = "it has barriers, and so stages its data already; --workgroup-min-reuse overrules that"},
                   false);
      return false;
    }
    const std::uint32_t levels = contents_[header].loopLevels;
    return levels <= kMaxLevels && plan(scope, levels > 1);
  }

  /// Plans the code from `block` up to the next loop or join, in pieces between barriers. Returns where that is.
  std::uint32_t planRuns(Block* block) {
    Instruction* first = block->firstOperation();
    while (true) {
      for (Instruction* instruction : block->instructions()) {
        if (!instruction->is(Op::ControlBarrier)) continue;
        planRun(first, instruction);
        first = instruction->next();
      }
      const bool skipsConstruct = block->merge() && contents_[block].isStraight();
      const std::uint32_t end = skipsConstruct ? flow_.position(block->merge()) : flow_.position(block) + 1;
      Block* next = end < flow_.layout().size() ? flow_.layout()[end] : nullptr;
      if (!next || !continuesRun(next, block, skipsConstruct)) {
        planRun(first, flow_.layout()[end - 1]->terminator());
        return end;
      }
      block = next;
    }
  }

  bool continuesRun(const Block* next, const Block* previous, bool isItsMerge) const {
    if (!flow_.isReachable(next) || next->isLoopHeader() || isInOuterContinue(flow_, next)) return false;
    const Blocks sources = flow_.predecessors(next);
    return isItsMerge || (sources.size() == 1 && sources[0] == previous &&
                          flow_.enclosingHeader(next) == flow_.enclosingHeader(previous));
  }

  void planRun(Instruction* first, Instruction* last) {
    const CopyScope scope{first, {kernel_.order.timeOf(first), kernel_.order.timeOf(last)}, nullptr, last};
    const std::size_t fewest = std::max(context_.options.workgroupCopy.minReuse, 1U);
    if (kernel_.accessesIn(scope.interval).size() >= fewest) plan(scope, false);
  }

  bool plan(const CopyScope& scope, bool hasInnerLoops) {
    if (attempts_ == kMaxAttempts) return false;
    const std::uint64_t growthLeft = context_.growthLeft(kernel_.function.module());
    Verdict verdict = planScope({kernel_, context_.options.workgroupCopy, engine_, plans_, budget_, growthLeft}, scope,
                                hasInnerLoops);
    if (verdict.hasPlannedTest) ++attempts_;
    leaveRemarks(scope, verdict, hasInnerLoops);
    if (!verdict.plan) {
      if (verdict.bytesNeeded) shortages_.push_back({scope, *verdict.bytesNeeded});
      return false;
    }
    budget_.add(*verdict.plan);
    kernel_.planned.push_back(scope.interval);
    context_.grow(verdict.plan->growth);
    plans_.push_back(std::move(*verdict.plan));
    return true;
  }

  void leaveRemarks(const CopyScope& scope, const Verdict& verdict, bool hasInnerLoops) {
    if (!context_.options.wantRemarks) return;
    const std::string place = describeScope(kernel_, scope);
    std::set<std::pair<std::uint32_t, std::string_view>> said;
    for (const auto& [access, reason] : verdict.refusals) {
      // The scopes further in will speak for themselves.
      if (!verdict.plan && hasInnerLoops && flow_.loopOf(access->instruction->block()) != scope.loop) continue;
      if (isServed(verdict, access) || !said.emplace(access->root->index(), reason).second) continue;
      context_.remark(kPassName, kernel_.function, *access->instruction,
                      describeBuffer(*access) + " is not copied to workgroup memory for " + place + ": " + reason);
    }
    if (verdict.plan || verdict.reason.empty()) return;
    context_.remark(kPassName, kernel_.function, subjectOf(kernel_, scope),
                    "no copy to workgroup memory for " + place + ": " + verdict.reason);
  }

  static bool isServed(const Verdict& verdict, const BufferAccess* access) {
    return verdict.plan && std::ranges::any_of(verdict.plan->tiles, [&](const Tile& tile) {
             return std::ranges::binary_search(tile.contents.members, access, {}, &TileContents::Member::access);
           });
  }

  bool holdsPlan(Interval interval) const {
    const auto next = std::ranges::lower_bound(plans_, interval.first, {},
                                               [](const ScopePlan& plan) { return plan.scope.interval.first; });
    return next != plans_.end() && interval.contains(next->scope.interval.first);
  }

  void requireRoom() {
    std::erase_if(shortages_, [&](const Shortage& shortage) { return holdsPlan(shortage.scope.interval); });
    if (shortages_.empty()) return;
    const Shortage* least = shortages_.data();
    for (const Shortage& inner : shortages_) {
      if (shortages_[0].scope.interval.contains(inner.scope.interval.first) && inner.bytes < least->bytes)
        least = &inner;
    }
    throw PassError(describePlace(kernel_.function, subjectOf(kernel_, least->scope)) +
                    ": the copy to workgroup memory needs " + std::to_string(least->bytes) + " bytes, and " +
                    std::to_string(budget_.available()) + " are available");
  }

  Kernel& kernel_;
  const ControlFlow& flow_;
  Budget& budget_;
  const PromotionEngine& engine_;
  PassContext& context_;
  BlockMap<Contents> contents_;
  std::vector<ScopePlan> plans_;
  std::uint32_t attempts_ = 0;
  /// The scopes that only lacked room.
  std::vector<Shortage> shortages_;
};

}  // namespace

std::vector<ScopePlan> planKernel(Kernel& kernel, Budget& budget, const PromotionEngine& engine, PassContext& context) {
  return Planner(kernel, budget, engine, context).run();
}

const Instruction& subjectOf(const Kernel& kernel, const CopyScope& scope) {
  const Instruction& access = *kernel.accessesIn(scope.interval)[0].instruction;
  const bool locatesLoop =
      scope.loop && (scope.loop->terminator()->location() != LocationId::None || access.location() == LocationId::None);
  return locatesLoop ? *scope.loop : access;
}

std::string describeScope(const Kernel& kernel, const CopyScope& scope) {
  std::uint32_t depth = 0;
  for (const Block* loop = kernel.flow->loopOf(scope.first->block()); loop; loop = kernel.flow->enclosingLoop(loop)) {
    ++depth;
  }
  return (scope.loop ? "the loop at depth " : "the straight-line code at depth ") + std::to_string(depth);
}

std::string describeBuffer(const BufferAccess& access) {
  const std::string name = memoryName(*access.root);
  return name.empty() ? describeValue(*access.root) : "'" + name + "'";
}

}  // namespace spvopt::tiling
