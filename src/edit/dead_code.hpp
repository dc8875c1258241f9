#pragma once

#include "ir/module.hpp"

namespace spvopt {

/// Erases the instructions that no side effect and no branch depends on. It does not change the CFG.
bool removeDeadInstructions(Function& function);
/// Runs full ADCE: it also removes the selections and loops that contain nothing live.
bool removeDeadCode(Function& function);

}  // namespace spvopt
