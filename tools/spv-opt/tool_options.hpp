// The options of the tool itself, as opposed to the flags that it shares with the library. Only this part uses CLI11,
// which is slow to compile, so it depends on nothing else.
#pragma once

#include <string>
#include <vector>

namespace spvopt {

struct ToolOptions {
  std::string output;
  std::string outputFolder;
  std::string report;
  /// 0 means one for each core.
  unsigned threads = 0;
  bool splitEntryPoints = false;
  bool writeAssembly = false;
  bool printAll = false;
  bool timeReport = false;
  bool stats = false;
  bool listPasses = false;
  bool version = false;
  bool help = false;
};

/// Returns the arguments that are none of these options, in order. Throws Error.
std::vector<std::string> parseToolOptions(const std::vector<std::string>& arguments, ToolOptions& options);

struct ToolFlag {
  std::vector<std::string> names;
  std::string valueName;
  std::string description;
};

std::vector<ToolFlag> toolFlags();

}  // namespace spvopt
