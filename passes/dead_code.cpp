// Dead-code elimination.
//
// Other passes leave their leftovers behind for this one. It keeps what an effect depends on and nothing else, so
// cycles of phis go, and so do branches and loops that compute nothing that is used.
//
//   for (i = 0; i < n; ++i) unused += i;     =>     out = x;
//   out = x;

#include "edit/dead_code.hpp"

#include "passes/passes.hpp"

namespace spvopt {

bool eliminateDeadCode(Function& function, PassContext& /*context*/) { return removeDeadCode(function); }

}  // namespace spvopt
