#pragma once

// The steps of simplifyCfg. Each takes tidy control flow, leaves it so, and returns whether it changed anything.

#include "ir/module.hpp"

namespace spvopt {

/// Turns loops that cannot repeat into scopes to break from, which foldBranches() drops where nothing breaks.
bool removeOneTripLoops(Function& function);
/// Lets conditional branches and switches skip blocks that only branch on.
bool bypassEmptyBlocks(Function& function);
/// Drops the merge blocks and declarations that a selection does not need, and cases that go where the default goes.
bool trimSelections(Function& function);
/// Joins each block with its only successor, if it is that one's only predecessor.
bool mergeBlocks(Function& function);

}  // namespace spvopt
