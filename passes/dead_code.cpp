// Aggressive dead-code elimination (ADCE), after Cytron et al., "Efficiently computing static single assignment form
// and the control dependence graph", 1991. The marking is in analysis/liveness.hpp.
//
// Other passes leave their dead code to this one. It keeps only what a side effect depends on, so it also removes
// cycles of phis, and branches and loops whose results are unused.
//
//   for (i = 0; i < n; ++i) unused += i;     =>     out = x;
//   out = x;

#include "edit/dead_code.hpp"

#include "passes/passes.hpp"

namespace spvopt {

bool eliminateDeadCode(Function& function, PassContext& /*context*/) { return removeDeadCode(function); }

}  // namespace spvopt
