#pragma once

#include "ir/module.hpp"

namespace spvopt {

/// Lists a global variable that `user` has come to use in the entry points that may run it, where SPIR-V asks for that:
/// inputs and outputs always, and from 1.4 on every variable.
void listInInterfaces(const Function& user, Instruction* variable);

}  // namespace spvopt
