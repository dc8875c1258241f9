#pragma once

#include "analysis/access_region.hpp"
#include "analysis/value_ranges.hpp"
#include "edit/builder.hpp"
#include "passes/storage/loops/scope.hpp"

namespace spvopt {

/// Whether each index is invariant in the loop, but for the counters of inner loops with constant trip counts.
bool movesOnlyWithCountedLoops(const LoopScope& scope, const PointerPath& path);

/// A run-time distance between the rows of a block, at one index of the paths into `root`.
struct RowPitch {
  const Instruction* root;
  std::size_t level;
  Symbol symbol;

  /// Returns the pitch as an integer of `type`. `copy` is the symbol's value, computed again.
  Instruction* valueAs(Builder& builder, Instruction* copy, Type* type) const;
  friend bool operator==(const RowPitch&, const RowPitch&) = default;
};

/// A pointer, and the region that it covers in all the trips of a loop.
struct LoopAddress {
  /// `rowPitch` applies if `access` goes to its root. The caller must then see to it that the rows do not overlap.
  LoopAddress(const LoopScope& scope, ValueRanges& ranges, const Instruction& access, std::optional<RowPitch> rowPitch);

  /// Whether no byte is touched through both addresses, in any two trips. This one must be bounded.
  bool isDisjointFrom(const LoopAddress& other, const Aliasing& aliasing) const;
  bool isSplitAt(std::size_t level) const { return pitch && pitch->level == level; }

  PointerPath path;
  std::optional<RowPitch> pitch;
  /// The indices of the path, all with constant coefficients. The one with the pitch counts as two: a row and a column.
  std::vector<ScopedIndex> indices;
  /// The region has one dimension for each index. That of an index without bounds holds every value.
  AccessRegion region;
  /// The root is invariant, and all indices have bounds.
  bool isBounded;
};

}  // namespace spvopt
