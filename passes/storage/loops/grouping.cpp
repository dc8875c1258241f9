#include <algorithm>

#include "passes/storage/loops/region.hpp"

namespace spvopt {
namespace {

constexpr std::size_t kMostRegions = 64;

Type* accessedType(const Instruction& access) { return access.operand(0)->type()->pointee(); }

/// Whether both have the same bases and ranges that meet, as far as the shorter one goes.
bool overlap(const ScopedAddress& a, const ScopedAddress& b) {
  if (a.path.root() != b.path.root()) return false;
  for (std::size_t i = 0; i < std::min(a.ranges.size(), b.ranges.size()); ++i) {
    const std::optional<IndexRange>&left = a.ranges[i], &right = b.ranges[i];
    if (!left || !right || left->isApartFrom(*right) || left->base != right->base) return false;
  }
  return true;
}

void widen(ScopedAddress& box, const ScopedAddress& other) {
  for (std::size_t i = 0; i < std::min(box.ranges.size(), other.ranges.size()); ++i) {
    std::optional<IndexRange>& range = box.ranges[i];
    const std::optional<IndexRange>& added = other.ranges[i];
    if (!range || !added) continue;
    range->low = std::min(range->low, added->low);
    range->high = std::max(range->high, added->high);
  }
  if (other.ranges.size() < box.ranges.size()) box.ranges.resize(other.ranges.size());
}

LoopRegion regionOf(MemoryEvent& event, const ScopedAddress& address) {
  RegionAccess access{&event, event.instruction};
  for (const std::optional<IndexRange>& range : address.ranges) access.ranges.push_back(range.value_or(IndexRange()));
  return {address, {std::move(access)}};
}

/// Leaves elementType null if the accesses go to parts of different sizes that lanes do not explain.
void unifyElements(LoopRegion& region) {
  std::ranges::sort(region.accesses, {}, &RegionAccess::event);
  const auto deepest =
      std::ranges::max_element(region.accesses, {}, [](const auto& access) { return access.ranges.size(); });
  const std::size_t depth = deepest->ranges.size();
  Type* element = accessedType(*deepest->instruction);
  std::vector<RegionAccess> unified;
  for (const RegionAccess& access : region.accesses) {
    Type* type = accessedType(*access.instruction);
    if (access.ranges.size() == depth && type == element) {
      unified.push_back(access);
      continue;
    }
    if (access.ranges.size() + 1 != depth || !type->isVector() || !deepest->ranges.back().base.isZero()) return;
    for (std::uint32_t lane = 0; lane < type->laneCount(); ++lane) {
      unified.push_back(access);
      unified.back().lane = lane;
      unified.back().ranges.push_back({.low = lane, .high = lane, .constant = lane});
    }
  }
  const auto hasOtherBase = [&](const RegionAccess& access) {
    return depth > 0 && access.ranges.back().base != unified[0].ranges.back().base;
  };
  if (std::ranges::any_of(unified, hasOtherBase)) return;
  region.accesses = std::move(unified);
  region.elementType = element;
}

}  // namespace

std::vector<LoopRegion> groupAccesses(std::span<MemoryEvent> events,
                                      std::span<const std::optional<ScopedAddress>> addresses,
                                      const std::function<bool(const ScopedAddress&)>& isWanted) {
  std::vector<LoopRegion> regions;
  for (std::size_t i = 0; i < events.size(); ++i) {
    const std::optional<ScopedAddress>& address = addresses[i];
    if (!address || !address->isBounded() || !isWanted(*address)) continue;
    LoopRegion* home = nullptr;
    regions.push_back(regionOf(events[i], *address));
    for (LoopRegion& region : regions) {
      if (!overlap(region.box, *address)) continue;
      if (!home) {
        home = &region;
        continue;
      }
      widen(home->box, region.box);
      std::ranges::move(region.accesses, std::back_inserter(home->accesses));
      region.accesses.clear();
    }
    std::erase_if(regions, [](const LoopRegion& region) { return region.accesses.empty(); });
    if (regions.size() > kMostRegions) regions.pop_back();
  }
  for (LoopRegion& region : regions) unifyElements(region);
  return regions;
}

}  // namespace spvopt
