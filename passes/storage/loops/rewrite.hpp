#pragma once

#include "passes/storage/loops/copies.hpp"

namespace spvopt {

/// The places, just outside a loop, where its copies go.
struct LoopPorts {
  Instruction* entry = nullptr;
  /// Null if the loop never reaches its merge block.
  Instruction* exit = nullptr;
};

/// Gives each loop a block of its own on the way in, and one on the way out. `flow` is from before any edit.
std::vector<LoopPorts> openPorts(const ControlFlow& flow, std::span<const LoopEdges* const> loops);

/// Places the copies of committed regions around their loop, and redirects their accesses.
void rewriteLoop(const ControlFlow& flow, AffineIndices& indices, const LoopEdges& loop, LoopPorts ports,
                 std::span<StagedRegion* const> regions);

}  // namespace spvopt
