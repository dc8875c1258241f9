#pragma once

#include "analysis/affine.hpp"
#include "analysis/pointer_path.hpp"
#include "analysis/scoped_index.hpp"

namespace spvopt {

/// The box of elements that accesses cover in a scope, also known as a regular array section. It has a level for each
/// index of their access chains. For coordinates between each dimension's `low` and `high`, the index at a level is
///
///   origin + the sum of stride * coordinate over the level's dimensions, modulo 2^32.
///
/// Each access has exactly such indices, whether or not they wrap, and whether or not rows overlap.
struct AccessRegion {
  /// The maximum of each term must be below this, which keeps the arithmetic on extents far from overflow.
  static constexpr std::int64_t kMaxExtent = 1 << 24;

  struct Dimension {
    std::size_t level;
    IndexForm stride;
    std::int64_t low = 0;
    std::int64_t high = 0;

    std::int64_t extent() const { return high - low + 1; }
  };

  /// Adds `factor * symbol` to a coordinate. The symbol varies from 0 to `maximum`.
  struct Step {
    std::size_t dimension;
    Symbol symbol;
    std::int64_t factor;
    std::uint32_t maximum;

    friend bool operator==(const Step&, const Step&) = default;
  };

  using Coordinates = std::vector<std::int64_t>;
  /// The coordinates of one access are `start` plus the steps.
  struct Position {
    Coordinates start;
    std::vector<Step> steps;
  };

  /// How locate() divides a distance by a stride. With a constant pitch, an element may be seen as a few columns to the
  /// right, or as a row down and some columns to the left.
  enum class Rounding : std::uint8_t { Nearest, Down, Up };

  /// Adds a level to the region of one access, and recovers its dimensions from the coefficients (delinearization).
  /// `x + i` gives one dimension, and `128 * row + i` two. The last has stride 1.
  void addLevel(const ScopedIndex& index, Position& position);
  /// Adds a level that has rows `pitch` apart, or one dimension if that is 1. The coefficients must be constants.
  void addLevel(const ScopedIndex& index, std::int64_t pitch, Position& position);

  /// Returns the coordinates of the origin of `other`, which has the same strides, if they are constants.
  std::optional<Coordinates> locate(const AccessRegion& other, Rounding rounding) const;
  /// Grows the box to hold `other`, whose origin lies at `shift`.
  void include(const AccessRegion& other, const Coordinates& shift);

  double elementCount() const;
  /// The extents that are more than 1, outermost first.
  std::vector<std::uint32_t> shape() const;
  /// The indices of the box at one level. Each term is a dimension, and has no symbol.
  ScopedIndex indexAt(std::size_t level) const;
  /// The least and the greatest offset from the origin of a level, if its strides are positive constants.
  std::optional<std::pair<std::int64_t, std::int64_t>> offsetsAt(std::size_t level) const;
  /// Whether different coordinates surely name different elements.
  bool isInjective() const;
  /// Whether two boxes in one root surely have no index in common at some level.
  bool isDisjointFrom(const AccessRegion& other) const;

  std::vector<IndexForm> origins;
  /// Sorted by level, and within a level from the largest stride to the smallest.
  std::vector<Dimension> dimensions;
};

/// Whether two paths into one root differ by a constant at some index, as `a[i]` and `a[i - 1]` do. A value that both
/// depend on must be the same for both: these are the regions of a scope in which nothing varies.
bool areDisjoint(const PointerPath& a, const PointerPath& b, AffineIndices& indices);

}  // namespace spvopt
