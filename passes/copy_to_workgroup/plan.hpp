#pragma once

// What the planner hands to the rewrite.

#include "passes/copy_to_workgroup/tile_contents.hpp"

namespace spvopt::tiling {

constexpr const char* kPassName = "copy-to-workgroup";

/// A region of a buffer, and how it lies in workgroup memory.
struct Tile {
  TileContents contents;
  /// How many slots apart the neighbours along each dimension are.
  std::vector<std::uint32_t> pitches;
  std::uint32_t slotCount = 0;
  /// It is copied anew for each tile of a split loop, and not once before the loop.
  bool slides = false;
  /// Unless all invocations are known to agree on whether they would touch it, they vote.
  bool hasUniformProbe = false;
  /// It slides, and its probe loads from buffers. So that only runs until some invocation has wanted the tile once.
  bool hasCostlyProbe = false;
  /// The values that locate the tile in its buffer, and how a copy computes them.
  std::vector<Instruction*> fixedValues;
  Rematerialization rematerialization;
  /// Its place in the Budget. Tiles of different scopes may have the same.
  std::size_t storage = 0;

  /// It has a flag for each slot: which elements were written or, behind a physical pointer, would be read.
  bool hasFlags() const { return contents.isWritten() || contents.model().isPhysical(); }
};

struct ScopePlan {
  CopyScope scope;
  std::vector<Tile> tiles;
  /// The trips that one tile serves, or 0 if the loop is not split.
  std::uint32_t tripsPerTile = 0;
  /// Not all invocations are known to reach its barriers as the code stands.
  bool needsLockstep = false;
  bool needsVotes = false;
  /// The scope's buffer accesses before, over those after.
  double reuse = 0;
};

}  // namespace spvopt::tiling
