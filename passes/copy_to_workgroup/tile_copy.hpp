#pragma once

#include "edit/promotion/promotion.hpp"
#include "passes/copy_to_workgroup/plan.hpp"
#include "passes/copy_to_workgroup/workgroup_code.hpp"

namespace spvopt::tiling {

/// A tile whose callbacks have all succeeded.
struct StagedTile {
  const Tile* tile = nullptr;
  std::unique_ptr<Promotion> promotion;
  /// For a tile that is written, these say which elements were.
  Instruction* flags = nullptr;
  /// Null for a tile that is not read, or not written. Both take: the local invocation index, the root, the index of
  /// the box's first element at each level, and the stride of each dimension.
  const Fragment* copyIn = nullptr;
  const Fragment* copyOut = nullptr;
};

/// Stages both copies of a tile whose storage is allocated. A masked copy skips the elements outside the buffer, and
/// gives their slots the padding. Returns false if a callback fails.
bool stageCopies(StagedTile& staged, const WorkgroupCode& code, bool isMasked, double padding);

}  // namespace spvopt::tiling
