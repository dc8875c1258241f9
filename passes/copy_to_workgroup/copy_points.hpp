#pragma once

#include <deque>

#include "passes/copy_to_workgroup/addresses.hpp"
#include "passes/copy_to_workgroup/staging.hpp"

namespace spvopt::tiling {

/// What the rewrite has emitted for one tile so far.
struct PlacedTile {
  const StagedTile* staged;
  /// Where its callbacks allocate and release it.
  Instruction* allocation = nullptr;
  Instruction* release = nullptr;
  /// The access and its slot, for each member of the region.
  std::vector<Instruction*> accesses;
  std::vector<Instruction*> slots;
  /// The variable of its probe.
  Instruction* probe = nullptr;
  /// If the probe is costly, this variable says whether an earlier tile of the loop was wanted.
  Instruction* known = nullptr;
  /// Whether any invocation would touch it. All agree on this.
  Instruction* isWanted = nullptr;

  const Tile& tile() const { return *staged->tile; }
};

/// A place for copies: before a scope, at the start of each tile of a split loop, or after a loop that wrote.
struct CopyPoint {
  /// Two empty blocks, between which the probes go.
  Block* before;
  Block* block;
  std::vector<PlacedTile*> tiles;
  bool copiesBack = false;
  /// For sliding tiles: the loop over tiles, and the trips in each.
  Block* tileLoop = nullptr;
  std::uint32_t tripsPerTile = 0;
};

struct CopyPoints {
  std::deque<PlacedTile> tiles;
  /// In the order of the code.
  std::vector<CopyPoint> points;
};

/// Splits the loops that are to be split, and makes room for the copies. The function still does what it did.
CopyPoints insertCopyPoints(Function& function, std::span<const StagedScope> scopes, Addresses& addresses);

}  // namespace spvopt::tiling
