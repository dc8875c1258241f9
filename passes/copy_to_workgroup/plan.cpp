#include "passes/copy_to_workgroup/plan.hpp"

namespace spvopt::tiling {

std::vector<std::uint32_t> Tile::shape() const {
  std::vector<std::uint32_t> extents;
  for (const Region::Dimension& dimension : region.dimensions) {
    if (dimension.extent() > 1) extents.push_back(static_cast<std::uint32_t>(dimension.extent()));
  }
  return extents;
}

}  // namespace spvopt::tiling
