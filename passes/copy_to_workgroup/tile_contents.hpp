#pragma once

#include "passes/copy_to_workgroup/scoped_access.hpp"

namespace spvopt::tiling {

/// The accesses to one buffer that a tile would serve, and the region that it must hold for them.
struct TileContents {
  struct Member : AccessRegion::Position {
    const BufferAccess* access = nullptr;
    /// This lasts only while the scope is being planned.
    const ScopedAccess* scoped = nullptr;
    /// The dimensions that hold a whole array, because the index has no bounds. Only a correct program stays in them.
    std::vector<std::size_t> unboundedDimensions;
  };

  /// The region for the tile that starts at trip 0 of the scope's loop.
  AccessRegion region;
  /// What each trip of the scope's loop adds to the index at each level.
  std::vector<IndexForm> advances;
  std::vector<Member> members;

  /// All members share the root, the element type and the kinds of levels of this access.
  const BufferAccess& model() const { return *members[0].access; }
  /// The symbols of the root, the origins, the advances and the strides.
  std::vector<Symbol> fixedSymbols() const;
  bool movesWithLoop() const;
  bool isRead() const;
  bool isWritten() const;
};

/// Returns what one access needs for `trips` trips of `loop` or, if that is 0, for all of them. Returns nullopt if its
/// indices have no bounds.
std::optional<TileContents> contentsFor(const ScopedAccess& access, Block* loop, std::uint32_t trips);

/// Adds `other` to `contents` if their regions are a constant number of strides apart. Unless `atAnyCost`, the box
/// around both must be no larger than the two apart.
bool unite(TileContents& contents, const TileContents& other, bool atAnyCost);

}  // namespace spvopt::tiling
