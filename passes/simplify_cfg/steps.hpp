#pragma once

// The steps of simplifyCfg(). Each needs and keeps tidy control flow, and returns whether it changed anything.

#include "ir/module.hpp"

namespace spvopt {

/// Turns loops that cannot repeat into one-case switches, which foldBranches() removes if nothing breaks from them.
bool removeOneTripLoops(Function& function);
/// Makes conditional branches and switches skip the blocks that hold nothing but a branch.
bool bypassEmptyBlocks(Function& function);
/// Drops the merge blocks and merge instructions that selections do not need, and switch cases that equal the default.
bool trimSelections(Function& function);
/// Merges each block with its only successor, if that successor has no other predecessor.
bool mergeBlocks(Function& function);

}  // namespace spvopt
