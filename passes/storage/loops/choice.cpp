#include "passes/storage/loops/choice.hpp"

#include <algorithm>

#include "analysis/target.hpp"
#include "ir/effects.hpp"

namespace spvopt {
namespace {

/// Each return gets its own copy out.
constexpr std::size_t kMaxReturns = 8;
constexpr std::size_t kMaxLazyReads = 8;
constexpr std::size_t kMaxUnrolledLoopSize = 400;

bool isUnrollable(const ControlFlow& flow, const Block* header, std::uint32_t copies) {
  if (header->control() != 0) return false;
  std::size_t size = 0;
  for (const Block* block : flow.construct(header)) {
    for (const Instruction* at = block->front(); at; at = at->next()) {
      if (++size * copies > kMaxUnrolledLoopSize) return false;
    }
  }
  return true;
}

/// Whether unrolling makes every index into the region constant. If so, it sets `region.loopsToUnroll`.
bool findLoopsToUnroll(PromotionPlan& region, const ControlFlow& flow) {
  std::vector<Block*> loops;
  for (const PlannedAccess& access : region.accesses) {
    for (const AccessRegion::Step& term : access.slotTerms) {
      if (term.symbol.kind != Symbol::Iteration) return false;
      Block* header = term.symbol.value->asBlock();
      if (std::ranges::count(loops, header) > 0) continue;
      if (loops.size() == target::kRegisterBudget || !isUnrollable(flow, header, region.elementCount)) return false;
      loops.push_back(header);
    }
  }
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
  Choice(const LoopScope& scope, ValueRanges& ranges, const PromotionEngine& engine, const PassOptions& options)
      : scope_(scope), engine_(engine), options_(options) {
    for (const MemoryEvent& event : scope.events) {
      if (!blocker_) blocker_ = event.blocker;
      const Instruction& access = *event.instruction;
      auto& address = addresses_.emplace_back();
      if (access.is(Op::Load, Op::Store) && !event.isClaimed)
        address.emplace(scope, ranges, access.operand(0), access.block());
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
    if (scope_.edges.returns.size() > kMaxReturns) return "the loop has too many exits";
    scheduleCopies(region, scope_);
    std::size_t lazyReads = 0;
    for (const PlannedAccess& access : region.accesses) {
      if (access.isLazy && (++lazyReads > kMaxLazyReads || !canSplit(access.instruction->block()))) {
        return "too many of its reads are guarded";
      }
    }
    if (options_.optimizeForSize) return growsCode(region) ? "its copies would grow the code" : "";
    const bool endsInRegisters = findLoopsToUnroll(region, scope_.flow);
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
    const auto isSure = [](const PromotionPlan::Copy& copy) {
      return copy.elements == 0 || copy.certainty == Certainty::Always;
    };
    if (region.elementCount > 1 || region.hasLazyReads() || !isSure(region.in) || !isSure(region.out)) return true;
    if (region.elementType->hasExplicitLayout()) return true;
    // A written element needs a store at each exit, and a phi wherever paths meet.
    const std::size_t stores = scope_.edges.returns.size() + 1;
    const std::size_t phis = scope_.flow.construct(scope_.edges.header).size();
    return region.in.elements + (region.out.elements != 0 ? stores + phis : 0) > region.accesses.size();
  }

  const char* findLackOfGain(const PromotionPlan& region, bool endsInRegisters) const {
    const bool isIndexedByData = std::ranges::any_of(region.accesses, [](const PlannedAccess& access) {
      return std::ranges::any_of(access.slotTerms, [](const auto& term) { return term.symbol.kind == Symbol::Value; });
    });
    if (scope_.mostTrips().value_or(~0ULL) < 2ULL * (isIndexedByData ? region.elementCount : 1)) {
      return "the loop is too short";
    }
    if (!endsInRegisters && region.box.path.storageClass() == StorageClass::Workgroup) {
      return "a local array would be no faster than Workgroup memory";
    }
    const auto isGuarded = [&](const PlannedAccess& access) {
      return access.isLazy && (region.elementCount > 1 || !scope_.runsInEachTrip(access.instruction->block()));
    };
    if (region.out.elements == 0 && std::ranges::any_of(region.accesses, isGuarded)) {
      return "it is only read, and not in every trip";
    }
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

std::vector<PromotionPlan> chooseRegions(const LoopScope& scope, ValueRanges& ranges, const PromotionEngine& engine,
                                         const PassOptions& options, std::vector<Refusal>& refusals) {
  return Choice(scope, ranges, engine, options).run(refusals);
}

}  // namespace spvopt
