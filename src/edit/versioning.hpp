#pragma once

// Versioning: code is cloned, and a condition picks between the two versions. The original instructions become the fast
// version, so that a plan which names them stays valid, and the clone is the fallback.

#include "analysis/control_flow.hpp"
#include "edit/loop_edit.hpp"
#include "edit/ssa_repair.hpp"

namespace spvopt {

/// Whether the code from the end of `first` to the start of `last` can be put in an arm of a selection. Both blocks
/// have the same construct around them.
bool canVersion(const ControlFlow& flow, const Block* first, const Block* last);

/// Whether `blocks` hold at most `maxSize` instructions, and none that is convergent. The invocations of a subgroup may
/// then take different versions of them. It takes time in `maxSize` alone.
bool isSmallAndMayDiverge(Blocks blocks, std::uint64_t maxSize);

/// Makes `if (condition) { blocks } else { clone }`. `branch` leads straight to the first of the blocks, which are in
/// structured order and hold whole constructs. The terminator of the last one stays outside, after both versions.
/// Pass `redefinitions` to repairSsa() afterwards.
void versionBlocks(Instruction* branch, Blocks blocks, Instruction* condition,
                   std::vector<Redefinition>& redefinitions);

/// The same for a loop outside continue constructs. `boundary` has an exit, and `flow` knows the blocks of the loop.
void versionLoop(const ControlFlow& flow, Block* loop, const LoopBoundary& boundary, Instruction* condition,
                 std::vector<Redefinition>& redefinitions);

/// Counts the instructions that a clone of `blocks` adds.
std::uint64_t instructionCount(Blocks blocks);
/// Counts the instructions that a version of `blocks` may grow to. A loop that asks to be unrolled may have been kept
/// only for its exits, which the version does not have.
std::uint64_t versionedSize(const ControlFlow& flow, Blocks blocks);

}  // namespace spvopt
