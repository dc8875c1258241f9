#include "analysis/access_region.hpp"

#include <algorithm>

#include "analysis/aliasing.hpp"

namespace spvopt {

bool areDisjoint(const PointerPath& a, const PointerPath& b, AffineIndices& indices) {
  for (std::size_t i = 0; a.root() == b.root() && i < std::min(a.indices().size(), b.indices().size()); ++i) {
    // Two descriptors may lead to the same memory, at any offsets.
    if (indices.differByConstant(a.indices()[i], b.indices()[i])) return i > 0 || !isDescriptorArray(*a.root());
    if (!isSameIndex(a.indices()[i], b.indices()[i])) break;
  }
  return false;
}

}  // namespace spvopt
