#pragma once

#include <string>
#include <vector>

namespace spvopt::launch {

/// The path of a compiler, and then its arguments.
using Command = std::vector<std::string>;

/// Each does what the command would, with our optimizer in place of the compiler's, and returns the exit status. A
/// command that asks for no optimization, or that the compiler will refuse, runs as it is. Failures throw.
int launchGlslc(const Command& command);
int launchGlslang(const Command& command);

}  // namespace spvopt::launch
