// Which of the validator's rules a module is held to.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "driver/settings.hpp"

namespace spvopt {

/// Returns the rules that every output must keep: those of --target-env, or else the universal ones.
ValidatorSettings requiredRules(const Settings& settings);
/// The same, but with --legalize-hlsl they allow what that repairs.
ValidatorSettings inputRules(const Settings& settings);

/// Returns the rules of Vulkan that `module` must keep wherever its input did. They start at the oldest Vulkan that
/// takes its SPIR-V version, and each allows all that those before it allow. There are at least two, or none if the
/// user has named an environment, or if the module is of a kind that no Vulkan takes or that the validator cannot check
/// for it.
std::vector<ValidatorSettings> vulkanRules(const Settings& settings, std::span<const uint32_t> module);

}  // namespace spvopt
