#pragma once

#include <string>

namespace spvopt::launch {

/// Returns `name` if it has a folder. Otherwise returns the value of the environment variable `variable`, or the first
/// program of that name on PATH or in the Vulkan SDK that is not a launcher. Throws Error if there is none.
std::string findCompiler(const std::string& name, const std::string& variable);

}  // namespace spvopt::launch
