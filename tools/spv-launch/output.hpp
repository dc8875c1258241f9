// From the output of a compiler to the optimized one.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "driver/settings.hpp"

namespace spvopt::launch {

/// Prints "spv-launch: SEVERITY: TEXT" on standard error.
void printMessage(std::string_view severity, std::string_view text);

/// Returns the alias's defaults with `flags` and SPV_OPT_FLAGS applied. Throws Error.
Settings settingsFor(const std::vector<std::string>& flags);

/// Optimizes a binary or a hex listing, and prints the warnings. They and the Error of a failure begin with `name`.
std::vector<uint32_t> optimizeOutput(const std::string& output, const std::string& name, const Settings& settings);

/// Returns `words` in the form that `output` has. A listing keeps its layout and all the text around its numbers.
std::string encodeLike(std::string_view output, const std::vector<uint32_t>& words);

}  // namespace spvopt::launch
