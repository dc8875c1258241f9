#pragma once

#include <string>
#include <vector>

#include "spv-run/run.hpp"

namespace spvrun::cli {

enum ExitCode : uint8_t { kSuccess = 0, kFound = 1, kCouldNotRun = 2 };

struct SavedBuffer {
  Binding binding;
  std::string path;
};

/// What the command line asks for.
struct Request {
  std::vector<std::string> paths;
  DeviceOptions device;
  Dispatch dispatch;
  bool hasGroups = false;
  std::vector<SavedBuffer> saves;
  uint64_t seed = 1;
  Tolerance tolerance = kDefaultTolerance;
  std::shared_ptr<const spvopt::NextStage> nextStage;
  bool traffic = false;
  bool time = false;
  bool validate = true;
};

/// Decodes a binary or assembly, and validates it unless asked not to. Throws RunError.
std::vector<uint32_t> loadModule(const std::string& contents, const Request& request);

// Each prints its results, and throws if it cannot run at all.
ExitCode runModule(const Request& request);
ExitCode compareFilesOrFolders(const Request& request);

}  // namespace spvrun::cli
