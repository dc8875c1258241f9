#pragma once

#include <span>
#include <string>
#include <vector>

#include "driver/settings.hpp"
#include "tool_options.hpp"

namespace spvopt {

struct CommandLine {
  Settings settings;
  ToolOptions tool;
  /// Files and folders, with each @list replaced by its lines.
  std::vector<std::string> inputs;
};

/// Parses the arguments that follow the program's name, and then SPV_OPT_FLAGS. `isAlias` selects the defaults that
/// callers of spirv-opt expect. Throws Error.
CommandLine parseCommandLine(std::span<const std::string> arguments, bool isAlias);

}  // namespace spvopt
