#pragma once

#include <cstdint>
#include <optional>

namespace spvopt::platform {

struct ResourceUsage {
  /// It is what a shell would give: 127 if the program cannot be started, and 128 + N after signal N.
  int status = 0;
  double cpuSeconds = 0;
  int64_t peakKibibytes = 0;
};

/// Runs a program, with its standard output sent to standard error. `argv` ends with null. Returns nullopt, and sets
/// errno, if no process can be made.
std::optional<ResourceUsage> runForResourceUsage(char* const* argv);

}  // namespace spvopt::platform
