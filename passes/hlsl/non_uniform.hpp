#pragma once

#include "ir/module.hpp"

namespace spvopt::hlsl {

/// Gives NonUniform to each handle that is derived from one that has it. Vulkan wants the decoration on the very
/// operand of an access, but a front end loses it where a variable holds the resource.
void propagateNonUniform(Module& module);

}  // namespace spvopt::hlsl
