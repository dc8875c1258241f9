#pragma once

// What the planner hands to the rewrite.

#include "edit/strip_mine.hpp"
#include "passes/copy_to_workgroup/tile_contents.hpp"

namespace spvopt::tiling {

constexpr const char* kPassName = "copy-to-workgroup";

/// A region of a buffer, and how it lies in workgroup memory.
struct Tile {
  TileContents contents;
  /// How many slots apart the neighbours along each dimension are.
  std::vector<std::uint32_t> pitches;
  std::uint32_t slotCount = 0;
  /// It is copied anew for each strip of a loop, and not once before the loop.
  bool slides = false;
  /// The original code reads every element of it, so the copy needs no mask.
  bool isExact = false;
  /// Computes the values that locate the tile in its buffer.
  Rematerialization origin;
  /// Its place in the Budget. Tiles of different scopes may have the same.
  std::size_t storage = 0;

  /// Returns the slot of an access when all its varying symbols are zero.
  std::int64_t firstSlotOf(const TileContents::Member& member) const {
    std::int64_t slot = 0;
    for (std::size_t i = 0; i < pitches.size(); ++i)
      slot += (member.start[i] - contents.region.dimensions[i].low) * pitches[i];
    return slot;
  }
};

/// Code that is versioned so that all invocations pass the guards before a scope, and so reach its barriers. It ends
/// with the outermost construct in it that holds the scope.
struct GuardedCode {
  /// The terminator of the last block that all invocations are known to reach.
  Instruction* first;
  Assumptions assumptions;
  std::uint64_t size = 0;
};

struct ScopePlan {
  CopyScope scope;
  std::vector<Tile> tiles;
  /// The strips that the loop is split into. Without them, one copy serves the whole scope.
  std::optional<StripShape> strips;
  /// The trips from which a loop of run-time length gains.
  std::uint32_t leastTrips = 1;
  /// The trips of a strip or of the whole loop, if they are to be unrolled.
  std::uint32_t unrolledTrips = 0;
  /// The scope's buffer accesses before, over those after.
  double reuse = 0;

  /// Picks the tiled version of the scope.
  RuntimeTest test;
  /// Not all invocations may reach the scope, unless a version of this code sees to it.
  std::optional<GuardedCode> guarded;
  /// Or else those that return between this terminator and the scope first help with its copies.
  Instruction* delayFrom = nullptr;
  /// About the instructions that the plan adds.
  std::uint64_t growth = 0;
};

}  // namespace spvopt::tiling
