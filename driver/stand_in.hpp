// What libspvopt-khronos and spv-launch share. Both work inside a compile, where SPV_OPT_FLAGS is the user's only say.
#pragma once

#include "driver/pass_manager/pass_sequence.hpp"
#include "driver/settings.hpp"

namespace spvopt {

/// Applies SPV_OPT_FLAGS, which may hold the flags of the library, --time-report and --print-all. Throws Error.
void applyEnvironmentFlags(Settings& settings);

/// Prints the remarks and the times that `outcome` holds on standard error.
void printDetails(const Outcome& outcome);

}  // namespace spvopt
