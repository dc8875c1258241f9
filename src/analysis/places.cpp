#include "analysis/places.hpp"

#include <algorithm>

namespace spvopt {

bool coverAll(const Type* type, std::vector<Place> places) {
  struct Part {
    const Type* type;
    std::size_t depth;
    std::span<const Place> places;  // The places that lie in this part.
  };
  std::ranges::sort(places);
  std::vector<Part> pending{{type, 0, places}};
  while (!pending.empty()) {
    const Part part = pending.back();
    pending.pop_back();
    if (part.places.empty()) return false;
    if (part.places[0].size() == part.depth) continue;
    const auto enter = [&](std::uint32_t member) {
      const auto memberOf = [&](const Place& place) { return place[part.depth]; };
      const std::span<const Place> inside(std::ranges::lower_bound(part.places, member, {}, memberOf),
                                          std::ranges::upper_bound(part.places, member, {}, memberOf));
      pending.push_back({part.type->member(member), part.depth + 1, inside});
    };
    if (part.places.back()[part.depth] == kEveryMember) {
      enter(kEveryMember);
      continue;
    }
    if (part.type->memberCount() == 0 || part.places.size() < part.type->memberCount()) return false;
    for (std::uint32_t member = 0; member < part.type->memberCount(); ++member) enter(member);
  }
  return true;
}

}  // namespace spvopt
