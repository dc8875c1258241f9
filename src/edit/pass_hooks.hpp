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

/// Brings a large function together in memory, if edits have left it so scattered that each step of a walk would miss
/// the cache. It changes no code, but pointers to its instructions and blocks are then out of date.
void defragment(Function& function);

}  // namespace spvopt
