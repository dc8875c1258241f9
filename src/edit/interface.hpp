#pragma once

#include <functional>

#include "ir/module.hpp"

namespace spvopt {

/// Lists a global variable that `user` has come to use in the entry points that may run it, where SPIR-V asks for that:
/// inputs and outputs always, and from 1.4 on every variable.
void listInInterfaces(const Function& user, Instruction* variable);

/// Takes variables off the lists of all entry points. Returns whether any went.
bool removeFromInterfaces(Module& module, const std::function<bool(const Instruction*)>& shouldGo);

}  // namespace spvopt
