#pragma once

#include "passes/copy_to_workgroup/footprint.hpp"

namespace spvopt::tiling {

/// A box of elements of one buffer. For coordinates between each dimension's `low` and `high`, the index at a level is
///
///   origin + advance * (the first iteration of the tile) + the sum of stride * coordinate over the level's dimensions.
///
/// Each member's index is that very form, modulo 2^32, at coordinates that it can compute from small numbers. So a load
/// finds in the tile what it would have found in the buffer, whether or not its index wraps, and whether or not rows
/// overlap.
struct Region {
  struct Origin {
    IndexForm origin;
    IndexForm advance;
  };

  struct Dimension {
    std::size_t level;
    IndexForm stride;
    std::int64_t low = 0;
    std::int64_t high = 0;

    std::int64_t extent() const { return high - low + 1; }
  };

  /// Adds `factor * variable` to a coordinate.
  struct Step {
    std::size_t dimension;
    Symbol variable;
    std::int64_t factor;
    std::uint32_t maximum;
    /// Only a right program keeps the variable within `maximum`: it is an index into an array that is copied whole.
    bool needsClamp = false;
  };

  struct Member {
    const BufferAccess* access;
    double runs;
    std::vector<Step> steps;
    /// Its coordinates where all variables are 0.
    std::vector<std::int64_t> start;
  };

  std::vector<Origin> levels;
  /// By level, and within one from the largest stride to the smallest.
  std::vector<Dimension> dimensions;
  std::vector<Member> members;

  /// All members share its root, its element type and the kinds of its levels.
  const BufferAccess& model() const { return *members[0].access; }
  double elementCount() const;
  /// Those of its origins and strides.
  std::vector<Symbol> fixedSymbols() const;
  bool advances() const;
  bool isRead() const;
  bool isWritten() const;
};

/// The box of one access, for `trips` trips of `loop` or, if that is 0, for all of them. Nothing if it has no bounds.
std::optional<Region> regionOf(const Footprint& footprint, Block* loop, std::uint32_t trips);

/// Widens `region` to the bounding box of both, if they differ by a constant number of strides. Unless `atAnyCost`, the
/// box must be no larger than the two apart.
bool unite(Region& region, const Region& other, bool atAnyCost);

}  // namespace spvopt::tiling
