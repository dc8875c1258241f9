#pragma once

#include <functional>

#include "ir/module.hpp"

namespace spvopt {

/// Adds a global variable that `user` now uses to the interfaces of the entry points that may run `user`. SPIR-V
/// requires that for inputs and outputs, and from version 1.4 on for every variable.
void listInInterfaces(const Function& user, Instruction* variable);

/// Removes variables from the interfaces of all entry points. Returns whether it removed any.
bool removeFromInterfaces(Module& module, const std::function<bool(const Instruction*)>& shouldGo);

}  // namespace spvopt
