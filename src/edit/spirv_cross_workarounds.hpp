#pragma once

#include "ir/function.hpp"

namespace spvopt {

/// Rewrites two forms of SSA code that SPIRV-Cross mistranslates: an insert into a transpose, and phis that index
/// memory. Any pass can make them, and folding would undo the remedy, so this comes just before writing.
void workAroundSpirvCross(Function& function);

}  // namespace spvopt
