#pragma once

#include "passes/context.hpp"
#include "passes/copy_to_workgroup/plan.hpp"

namespace spvopt::tiling {

/// Sets the pitches and the slot count of a tile. With `avoidsConflicts`, and unless the options lay rows out, it skews
/// them if fewer lanes then meet in one bank.
void layOut(Tile& tile, const Kernel& kernel, const WorkgroupCopyOptions& options, bool avoidsConflicts);

/// Whether `loop`, or any loop if that is null, moves the tile's first access along its rows.
bool runsAlongRows(const Tile& tile, const Block* loop);

}  // namespace spvopt::tiling
