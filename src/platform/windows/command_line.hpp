// Windows gives a program one string, and leaves the splitting to it. These follow the rules of Microsoft's C library.
// They call nothing of Windows, so that their tests run anywhere.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace spvopt::platform {

/// The first word is the program, and is there even if the line is empty.
std::vector<std::string> splitCommandLine(std::string_view line);

/// Returns a line that splits into `arguments`, of which the first is the program.
std::string joinCommandLine(std::span<const std::string> arguments);

}  // namespace spvopt::platform
