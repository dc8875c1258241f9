#pragma once

#include "ir/function.hpp"

namespace spvopt {

/// Throws MalformedModule unless the reachable code of `function` keeps the rules that passes take for granted:
/// definitions dominate their uses, phis match their predecessors, merge declarations fit their branches, constructs
/// are entered at their headers, and each loop has one back edge. The function must have a body.
void checkFlow(const Function& function);

}  // namespace spvopt
