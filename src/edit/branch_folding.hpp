#pragma once

#include "analysis/control_flow.hpp"

namespace spvopt {

/// Whether a case of the switch that ends `header` is entered by a conditional branch of the case before it. Such a
/// branch has no merge block, and is only structured as long as its target is a case.
bool fallsThroughOnCondition(const ControlFlow& flow, const Block& header);

/// The one target that foldBranches() leaves to `block`, or null if it keeps a choice.
Block* foldedTarget(const ControlFlow& flow, const Block& block);

/// Makes plain branches of those that can only go one way, drops the selections that then choose nothing, and tidies
/// up. A loop keeps its back edge, since its structure needs one. Returns whether anything changed.
bool foldBranches(Function& function);

/// Turns the branch that ends `block` into a switch that always enters `body`: a scope from which code at any depth
/// can break to `merge`.
void openBreakScope(Block* block, Block* body, Block* merge);
bool isBreakScope(const Block& header);

}  // namespace spvopt
