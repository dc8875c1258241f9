// Runs other programs. All text is UTF-8.
#pragma once

#include <string>
#include <vector>

namespace spvopt::platform {

/// The streams to collect. The program inherits the others, and always standard input.
struct Capture {
  bool output = false;
  bool errors = false;
};

struct ProcessResult {
  /// It is what a shell would give: 128 + N after signal N, and on Windows the exit code as it is.
  int status = 0;
  std::string output;
  std::string errors;
};

/// Runs `arguments[0]`, which is looked for on PATH if it names no folder, and waits for its end. No shell interprets
/// the arguments. Throws std::system_error if the program cannot be started.
ProcessResult runProcess(const std::vector<std::string>& arguments, Capture capture = {});

}  // namespace spvopt::platform
