#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "driver/settings.hpp"

namespace spvopt {

/// Has the SPIRV-Tools optimizer run the passes that `flags` name, in order. Throws Error if it fails.
std::vector<uint32_t> forwardToSpirvTools(std::span<const uint32_t> words, const std::vector<std::string>& flags,
                                          const Settings& settings, std::vector<std::string>& warnings);

}  // namespace spvopt
