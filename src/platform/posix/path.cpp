#include "platform/path.hpp"

#include <unistd.h>

namespace spvopt::platform {

std::filesystem::path toPath(std::string_view text) { return text; }

std::string toText(const std::filesystem::path& path) { return path.native(); }

bool pathExists(const std::string& path) { return ::access(path.c_str(), F_OK) == 0; }

std::string pathKey(const std::string& workingFolder, const std::string& path) {
  const std::string whole = path.starts_with('/') ? path : workingFolder + "/" + path;
  // Most paths are normal already, and parsing them is slow.
  const bool isNormal = whole.find("/.") == whole.npos && whole.find("//") == whole.npos;
  return isNormal ? whole : toText(toPath(whole).lexically_normal());
}

}  // namespace spvopt::platform
