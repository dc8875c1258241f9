#pragma once

#include "passes/copy_to_workgroup/plan.hpp"

namespace spvopt::tiling {

/// Why a tile, or else the whole plan if that is null, cannot have a fast version.
struct Obstacle {
  const Tile* tile;
  const char* reason;
};

/// Returns the exit guards of a loop, if it has a uniform count and a test can show that it takes no other exit.
std::optional<std::vector<Guard>> findRemovableExits(Kernel& kernel, const CopyScope& scope);

/// Plans the test for the tiled version of a scope, and what it means for each tile. A buffer that no invocation would
/// have read may be unbound, so the test must show that an access to each tile is made.
std::vector<Obstacle> planFastPath(Kernel& kernel, ScopePlan& plan, std::span<const ScopePlan> earlier);

}  // namespace spvopt::tiling
