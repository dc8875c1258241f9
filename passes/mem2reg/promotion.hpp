#pragma once

#include "passes/mem2reg/local_accesses.hpp"

namespace spvopt {

/// Replaces the promotable variables with SSA values, and erases them. A variable that would need a phi of a type that
/// allows none, such as an image, is marked as not promotable instead.
void promoteLocals(Function& function, LocalAccesses& locals);

}  // namespace spvopt
