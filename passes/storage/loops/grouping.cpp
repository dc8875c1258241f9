// Groups the accesses of a loop by their regions.

#include <algorithm>

#include "passes/storage/loops/plan.hpp"

namespace spvopt {
namespace {

constexpr std::size_t kMaxRegions = 64;

Type* accessedType(const Instruction& access) { return access.operand(0)->type()->pointee(); }

/// Whether two bounded regions are a constant distance apart and meet, at the levels that both have.
bool overlap(const LoopAddress& a, const LoopAddress& b) {
  if (a.path.root() != b.path.root()) return false;
  for (std::size_t i = 0; i < std::min(a.region.origins.size(), b.region.origins.size()); ++i) {
    if (!a.region.origins[i].distanceTo(b.region.origins[i])) return false;
  }
  return !a.region.isDisjointFrom(b.region);
}

/// Grows `box` to hold a region that overlaps it, and drops the levels that only one of them has.
void widen(AccessRegion& box, const AccessRegion& other) {
  box.origins.resize(std::min(box.origins.size(), other.origins.size()));
  box.dimensions.resize(box.origins.size());
  box.include(other, box.locate(other, AccessRegion::Rounding::Down).value());
}

/// Leaves elementType null if the accesses go to parts of different sizes that lanes do not explain.
void unifyElements(PromotionPlan& plan) {
  std::ranges::sort(plan.accesses, {}, &PlannedAccess::event);
  const auto deepest =
      std::ranges::max_element(plan.accesses, {}, [](const auto& access) { return access.indices.size(); });
  const std::size_t depth = deepest->indices.size();
  Type* element = accessedType(*deepest->instruction);
  std::vector<PlannedAccess> unified;
  for (const PlannedAccess& access : plan.accesses) {
    Type* type = accessedType(*access.instruction);
    if (access.indices.size() == depth && type == element) {
      unified.push_back(access);
      continue;
    }
    if (access.indices.size() + 1 != depth || !type->isVector()) return;
    for (std::uint32_t lane = 0; lane < type->laneCount(); ++lane) {
      unified.push_back(access);
      unified.back().lane = lane;
      unified.back().indices.push_back({IndexForm(lane)});
    }
  }
  plan.accesses = std::move(unified);
  plan.elementType = element;
}

}  // namespace

std::vector<PromotionPlan> groupAccesses(std::span<MemoryEvent> events,
                                         std::span<const std::optional<LoopAddress>> addresses,
                                         const std::function<bool(const LoopAddress&)>& isWanted) {
  std::vector<PromotionPlan> plans;
  for (std::size_t i = 0; i < events.size(); ++i) {
    const std::optional<LoopAddress>& address = addresses[i];
    if (!address || !address->isBounded || !isWanted(*address)) continue;
    PromotionPlan* merged = nullptr;
    plans.push_back({*address, {{&events[i], events[i].instruction, address->indices}}});
    for (PromotionPlan& plan : plans) {
      if (!overlap(plan.box, *address)) continue;
      if (!merged) {
        merged = &plan;
        widen(plan.box.region, address->region);
        continue;
      }
      widen(merged->box.region, plan.box.region);
      std::ranges::move(plan.accesses, std::back_inserter(merged->accesses));
      plan.accesses.clear();
    }
    std::erase_if(plans, [](const PromotionPlan& plan) { return plan.accesses.empty(); });
    if (plans.size() > kMaxRegions) plans.pop_back();
  }
  for (PromotionPlan& plan : plans) unifyElements(plan);
  return plans;
}

}  // namespace spvopt
