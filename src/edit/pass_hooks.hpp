#pragma once

// What the pass manager does around passes, so that no pass has to.

#include "ir/module.hpp"

namespace spvopt {

/// Brings a module into the form that passes count on: no decoration groups, every OpUndef global, and equal
/// undecorated constants merged, so that they can be compared by address.
void prepareForPasses(Module& module);
/// If the pass changed the CFG: tidies it, and puts the blocks in an order that is valid to write.
void finishPass(Function& function);
/// Drops or blanks the debug information whose subject is gone or out of reach, and mends negative constant indices.
void prepareForWriting(Module& module);

}  // namespace spvopt
