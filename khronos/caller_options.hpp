#pragma once

#include <spirv-tools/libspirv.h>

#include "driver/settings.hpp"

namespace spvopt::khronos {

/// Puts the caller's options, those of its validator included, into `settings`.
void applyCallerOptions(spv_const_optimizer_options options, Settings& settings);

}  // namespace spvopt::khronos
