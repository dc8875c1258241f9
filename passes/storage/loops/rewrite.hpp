#pragma once

#include "edit/loop_edit.hpp"
#include "passes/storage/loops/copies.hpp"

namespace spvopt {

/// Places the copies of committed regions around their loop, and redirects their accesses.
void rewriteLoop(const ControlFlow& flow, AffineIndices& indices, const LoopEdges& loop, LoopBoundary boundary,
                 std::span<StagedRegion* const> regions);

}  // namespace spvopt
