#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "driver/pass_manager/pass_sequence.hpp"

namespace spvopt {

/// Optimizes a module of either byte order and validates the result. Every failure is thrown as an Error.
///
/// The validator takes most of a run, so by default it sees only the output. When something goes wrong the input is
/// validated too: a fault there is the user's to mend, and anything else is ours and is traced to a pass. Without a
/// target environment, the output must also be valid for each Vulkan that the input is valid for.
Outcome optimizeModule(std::span<const uint32_t> input, const Settings& settings);

}  // namespace spvopt
