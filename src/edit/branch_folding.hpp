#pragma once

#include "analysis/control_flow.hpp"

namespace spvopt {

/// Whether a case of the switch in `header` falls through to the next by a conditional branch. Such a branch has no
/// merge block, so it is only structured as long as its target remains a case.
bool fallsThroughOnCondition(const ControlFlow& flow, const Block& header);

/// Returns the only successor that `block` will have after foldBranches(), or null if it will keep several.
Block* foldedTarget(const ControlFlow& flow, const Block& block);

/// Makes branches unconditional if they can only go one way, removes the selections that become trivial, and tidies the
/// CFG. A loop keeps its back edge, since its structure needs one. Returns whether anything changed.
bool foldBranches(Function& function);

/// Replaces the branch of `block` with a switch whose only target is `body`. Code at any depth in this break scope can
/// then branch to `merge`.
void openBreakScope(Block* block, Block* body, Block* merge);
bool isBreakScope(const Block& header);

}  // namespace spvopt
