#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>

#include "driver/validator/spirv_tools.hpp"

namespace spvopt {

/// SPIRV-Tools walks types by recursion and without memory of what it has seen, and it looks at the depth of control
/// flow only after work that is quadratic in it. So a small module could overflow its stack or keep it busy for ever.
/// Returns the limit that such a module exceeds. `words` may be anything, in the host's byte order.
std::optional<std::string> findExceededLimit(std::span<const uint32_t> words, const ValidatorSettings& settings);

}  // namespace spvopt
