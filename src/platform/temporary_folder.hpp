#pragma once

#include <string>
#include <system_error>

#include "platform/path.hpp"

namespace spvopt::platform {

/// A new folder among the system's temporary files. It is removed on destruction, with all that it holds.
class TemporaryFolder {
 public:
  /// Throws std::system_error.
  TemporaryFolder();
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;
  ~TemporaryFolder() {
    std::error_code ignored;
    std::filesystem::remove_all(toPath(path_), ignored);
  }

  const std::string& path() const { return path_; }

 private:
  std::string path_;
};

}  // namespace spvopt::platform
