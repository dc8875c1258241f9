#pragma once

#include "ir/module.hpp"

namespace spvopt {

/// Moves a large function into contiguous memory, if edits have scattered it so that each step of a walk would miss the
/// cache. The code does not change, but pointers to its instructions and blocks become stale.
void defragment(Function& function);

}  // namespace spvopt
