#pragma once

#include <functional>
#include <string>
#include <string_view>

namespace spvopt::fuzz {

/// Replaces each `$name` of lower-case letters with `fill(name)`. It goes from left to right, so `fill` may draw
/// random numbers.
std::string fillPlaceholders(std::string_view text, const std::function<std::string(std::string_view name)>& fill);

}  // namespace spvopt::fuzz
