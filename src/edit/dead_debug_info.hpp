#pragma once

#include "ir/module.hpp"

namespace spvopt {

/// Removes the debug information, strings and source text that describe nothing that is left in the module.
/// repairDebugInfo() only blanks the references to what is gone, so that a debugger can still show it as optimized out.
void removeDeadDebugInfo(Module& module);

}  // namespace spvopt
