#pragma once

// Every pass. Each returns whether it changed anything, and its file says why it exists. A pass on a function is only
// given one with a body.

#include "ir/module.hpp"
#include "passes/context.hpp"

namespace spvopt {

bool mem2reg(Function& function, PassContext& context);
bool eliminateDeadCode(Function& function, PassContext& context);
bool removeDeadGlobals(Module& module, PassContext& context);

}  // namespace spvopt
