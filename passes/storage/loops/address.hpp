#pragma once

#include "analysis/access_region.hpp"
#include "analysis/value_ranges.hpp"
#include "passes/storage/loops/scope.hpp"

namespace spvopt {

/// A pointer, and the region that it covers in all the trips of a loop.
struct LoopAddress {
  LoopAddress(const LoopScope& scope, ValueRanges& ranges, Instruction* pointer, const Block* block);

  /// Whether no byte is touched through both addresses, in any two trips. This one must be bounded.
  bool isDisjointFrom(const LoopAddress& other, const Aliasing& aliasing) const;

  PointerPath path;
  /// The indices of the path, all with constant coefficients.
  std::vector<ScopedIndex> indices;
  /// The region has one dimension for each index. That of an index without bounds holds every value.
  AccessRegion region;
  /// The root is invariant, and all indices have bounds.
  bool isBounded;
};

}  // namespace spvopt
