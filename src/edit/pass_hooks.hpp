#pragma once

// The pass manager calls these before, between and after the passes, so that no pass has to.

#include "ir/module.hpp"

namespace spvopt {

/// Brings a module into the canonical form that passes rely on: it has no decoration groups, every OpUndef is global,
/// and equal undecorated constants are merged, so that they can be compared by address.
void prepareForPasses(Module& module);
/// If the pass changed the CFG, this tidies it and sorts the blocks into an order that is valid to write.
void finishPass(Function& function);
/// Repairs dangling debug information, negative constant indices and a form that SPIRV-Cross mistranslates.
void prepareForWriting(Module& module);

}  // namespace spvopt
