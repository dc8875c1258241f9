#pragma once

#include "passes/mem2reg/local_accesses.hpp"

namespace spvopt {

/// Rewrites the accesses of the promotable variables and erases those. First it marks as not promotable each variable
/// that would need a phi of a type that may have none.
void promoteLocals(Function& function, LocalAccesses& locals);

}  // namespace spvopt
