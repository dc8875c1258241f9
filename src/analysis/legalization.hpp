#pragma once

#include "ir/module.hpp"

namespace spvopt {

/// Whether some image instruction has an offset that is not constant, although Vulkan requires that. HLSL front ends
/// rely on inlining and unrolling to make it constant.
bool hasVaryingImageOffset(const Module& module);

}  // namespace spvopt
