#pragma once

#include "ir/module.hpp"

namespace spvopt {

/// Brings a large function together in memory, if edits have left it so scattered that each step of a walk would miss
/// the cache. It changes no code, but pointers to the function's instructions and blocks are then out of date.
void defragment(Function& function);

}  // namespace spvopt
