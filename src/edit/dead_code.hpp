#pragma once

#include "ir/module.hpp"

namespace spvopt {

/// Erases the instructions that no effect and no branch depends on. Leaves the CFG alone.
bool removeDeadInstructions(Function& function);
/// The same, and also skips the constructs that do nothing.
bool removeDeadCode(Function& function);

}  // namespace spvopt
