#include "passes/storage/loops/choice.hpp"

#include <algorithm>

#include "analysis/target.hpp"
#include "edit/versioning.hpp"
#include "ir/effects.hpp"

namespace spvopt {
namespace {

/// Each return that cannot become a break gets its own copy out.
constexpr std::ptrdiff_t kMaxReturns = 8;
constexpr std::size_t kMaxLazyReads = 8;
constexpr std::uint64_t kMaxUnrolledSize = 1024;

/// Whether each trip runs to its end. Other loops are often left rolled, even with a hint.
bool hasOnlyItsCountingExit(const LoopScope& scope, const Block* header) {
  const auto isInside = [&](const LoopReturn& exit) { return scope.flow.contains(header, exit.instruction->block()); };
  return scope.flow.predecessors(header->merge()).size() == 1 &&
         scope.flow.predecessors(header->continueTarget()).size() == 1 &&
         std::ranges::none_of(scope.edges.returns, isInside);
}

/// Whether `loops`, which have constant trip counts, hold no other loops and are small when they are all unrolled.
bool areUnrollable(const LoopScope& scope, const std::vector<Block*>& loops) {
  const auto isListed = [&](const Block* header) { return std::ranges::count(loops, header) > 0; };
  std::uint64_t size = 0;
  for (Block* header : loops) {
    if (hasBit(header->control(), LoopControl::DontUnroll) || !hasOnlyItsCountingExit(scope, header)) return false;
    std::uint64_t copies = 1;
    for (Block* outer = header; isListed(outer); outer = scope.flow.enclosingLoop(outer)) {
      const std::uint64_t trips = countingTest(scope.indices.loop(outer))->passCount().value_or(1);
      copies = std::min(copies * std::max<std::uint64_t>(trips, 1), kMaxUnrolledSize);
    }
    for (Block* block : scope.flow.construct(header)) {
      if (block->isLoopHeader() && !isListed(block)) return false;
      if (scope.flow.loopOf(block) == header) size += copies * instructionCount({&block, 1});
      if (size > kMaxUnrolledSize) return false;
    }
  }
  return true;
}

/// Whether unrolling makes every index into the region constant. If so, it sets `region.loopsToUnroll`.
bool findLoopsToUnroll(PromotionPlan& region, const LoopScope& scope) {
  std::vector<Block*> loops;
  for (const PlannedAccess& access : region.accesses) {
    for (const AccessRegion::Step& term : access.slotTerms) {
      if (term.symbol.kind != Symbol::Iteration || loops.size() == target::kRegisterBudget) return false;
      Block* header = term.symbol.value->asBlock();
      if (std::ranges::count(loops, header) == 0) loops.push_back(header);
    }
  }
  if (!areUnrollable(scope, loops)) return false;
  region.loopsToUnroll = std::move(loops);
  return true;
}

/// A lazy read splits its block. A loop header can only be split if its branch is unconditional, breaks or continues.
bool canSplit(const Block* block) {
  const Instruction* branch = block->terminator();
  if (!block->isLoopHeader() || !branch->is(Op::BranchConditional)) return true;
  const auto leaves = [&](const Instruction* target) {
    return target == block->merge() || target == block->continueTarget();
  };
  return leaves(branch->operand(1)) || leaves(branch->operand(2));
}

class Choice {
 public:
  Choice(const LoopScope& scope, ValueRanges& ranges, std::optional<RowPitch> pitch, const PromotionEngine& engine,
         const PassOptions& options)
      : scope_(scope), engine_(engine), options_(options) {
    for (const MemoryEvent& event : scope.events) {
      if (!blocker_) blocker_ = event.blocker;
      const Instruction& access = *event.instruction;
      auto& address = addresses_.emplace_back();
      if (access.is(Op::Load, Op::Store) && !event.isClaimed) address.emplace(scope, ranges, access, pitch);
    }
  }

  std::vector<PromotionPlan> run(std::vector<Refusal>& refusals) {
    std::vector<PromotionPlan> regions = groupAccesses(
        scope_.events, addresses_, [&](const LoopAddress& address) { return isPromotable(address.path, engine_); });
    std::vector<PromotionPlan> chosen;
    for (PromotionPlan& region : regions) {
      if (std::string reason = findObstacle(region); !reason.empty()) {
        refusals.push_back({region.accesses[0].event, std::move(reason)});
        continue;
      }
      scalars_ += scalarsOf(region);
      chosen.push_back(std::move(region));
    }
    for (const PromotionPlan& region : chosen) {
      for (const PlannedAccess& access : region.accesses) access.event->isClaimed = true;
    }
    return chosen;
  }

 private:
  static std::uint64_t scalarsOf(const PromotionPlan& region) {
    return std::uint64_t{region.elementCount} * region.elementType->scalarCount();
  }

  std::string findObstacle(PromotionPlan& region) const {
    if (blocker_) return std::string("the loop holds ") + blocker_;
    if (std::ranges::any_of(region.accesses, [](const auto& access) { return isConvergent(*access.instruction); })) {
      return "the index of its descriptor may be uniform only where the loop uses it";
    }
    if (const char* reason = layOut(region, scope_)) return reason;
    if (scalars_ + scalarsOf(region) > target::kRegisterBudget) return "it would take too many registers";
    if (mayBeAliased(region)) return "another access in the loop may touch the same memory";
    if (std::ranges::count(scope_.edges.returns, false, &LoopReturn::canBreak) > kMaxReturns)
      return "the loop has too many exits";
    scheduleCopies(region, scope_);
    std::size_t lazyReads = 0;
    for (const PlannedAccess& access : region.accesses) {
      if (access.isLazy && (++lazyReads > kMaxLazyReads || !canSplit(access.instruction->block()))) {
        return "too many of its reads are guarded";
      }
    }
    if (options_.optimizeForSize) return growsCode(region) ? "its copies would grow the code" : "";
    const bool endsInRegisters = findLoopsToUnroll(region, scope_);
    return engine_.hasChoice() ? "" : findLackOfGain(region, endsInRegisters);
  }

  bool mayBeAliased(const PromotionPlan& region) const {
    const bool isWritten = std::ranges::any_of(region.accesses, &PlannedAccess::isWrite);
    const PointerPath anywhere = region.box.path.anywhereInRoot();
    auto own = region.accesses.begin();
    for (std::size_t i = 0; i < scope_.events.size(); ++i) {
      const MemoryEvent& event = scope_.events[i];
      while (own != region.accesses.end() && own->event < &event) ++own;
      if (event.isClaimed || (own != region.accesses.end() && own->event == &event)) continue;
      const Instruction& other = *event.instruction;
      if (const std::optional<LoopAddress>& address = addresses_[i]) {
        if ((isWritten || other.is(Op::Store)) && !region.box.isDisjointFrom(*address, scope_.aliasing)) return true;
      } else if (scope_.aliasing.mayWrite(other, anywhere) || (isWritten && scope_.aliasing.mayRead(other, anywhere))) {
        return true;
      }
    }
    return false;
  }

  bool growsCode(const PromotionPlan& region) const {
    const auto isSure = [](const PromotionPlan::Copy& copy) { return copy.elements == 0 || copy.isUnconditional(); };
    if (region.elementCount > 1 || region.hasLazyReads() || !isSure(region.in) || !isSure(region.out)) return true;
    if (region.elementType->hasExplicitLayout()) return true;
    // A written element needs a store at each exit, and a phi wherever paths meet.
    const std::size_t stores = scope_.edges.returns.size() + 1;
    const std::size_t phis = scope_.flow.construct(scope_.edges.header).size();
    return region.in.elements + (region.out.elements != 0 ? stores + phis : 0) > region.accesses.size();
  }

  const char* findLackOfGain(const PromotionPlan& region, bool endsInRegisters) const {
    if (scope_.mostTrips().value_or(~0ULL) < 2) return "the loop is too short";
    // A GPU cannot index its registers by lane. Such an array becomes scratch memory, or a select for each element.
    if (!endsInRegisters) return "its indices would not become constant, so a local would not stay in registers";
    const auto isGuarded = [&](const PlannedAccess& access) {
      return access.isLazy && (region.elementCount > 1 || !scope_.runsInEachTrip(access.instruction->block()));
    };
    // Each such read needs a branch on a flag, which costs more instructions than the cached load that it saves.
    if (std::ranges::any_of(region.accesses, isGuarded))
      return "some trips skip its first read, which would need a flag";
    return "";
  }

  const LoopScope& scope_;
  const PromotionEngine& engine_;
  const PassOptions& options_;
  std::vector<std::optional<LoopAddress>> addresses_;
  const char* blocker_ = nullptr;
  std::uint64_t scalars_ = 0;
};

}  // namespace

bool isPromotable(const PointerPath& path, const PromotionEngine& engine) {
  const StorageClass storage = path.storageClass();
  const bool isInReach = storage == StorageClass::StorageBuffer || storage == StorageClass::PhysicalStorageBuffer ||
                         storage == StorageClass::Uniform || storage == StorageClass::Workgroup;
  // Drivers keep uniform buffers in scalar registers or a constant cache, which is as good as a local.
  return isInReach && engine.isChosen(*path.root()) && (engine.hasChoice() || !isUniformBuffer(*path.root()));
}

std::vector<PromotionPlan> chooseRegions(const LoopScope& scope, ValueRanges& ranges, std::optional<RowPitch> pitch,
                                         const PromotionEngine& engine, const PassOptions& options,
                                         std::vector<Refusal>& refusals) {
  return Choice(scope, ranges, pitch, engine, options).run(refusals);
}

}  // namespace spvopt
