#pragma once

#include "ir/module.hpp"

namespace spvopt {

/// Whether the module still has an image offset that Vulkan wants constant, and that is not. HLSL front ends count on
/// inlining and unrolling to make it so.
bool hasVaryingImageOffset(const Module& module);

}  // namespace spvopt
