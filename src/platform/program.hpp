// What the running program is given. All text is UTF-8.
#pragma once

#include <optional>
#include <string>
#include <vector>

namespace spvopt::platform {

/// main() calls this first. It makes the standard streams binary, installs the handlers that TerminationGuard needs,
/// and returns the arguments, of which the first is the program. A library must leave all that to its host.
std::vector<std::string> startProgram(int argc, char** argv);

/// Returns the name by which `path` is called as a command: without its folder, and on Windows in lower case and
/// without ".exe".
std::string commandName(const std::string& path);

/// Returns the absolute path of the running program's file. Throws std::system_error.
std::string executablePath();

std::optional<std::string> environmentVariable(const std::string& name);

/// No other thread may be using the environment.
void setEnvironmentVariable(const std::string& name, const std::string& value);

}  // namespace spvopt::platform
