#include "platform/path.hpp"

#include <unistd.h>

#include <cctype>

namespace spvopt::platform {

std::filesystem::path toPath(std::string_view text) { return text; }

std::string toText(const std::filesystem::path& path) { return path.native(); }

bool pathExists(const std::string& path) { return ::access(path.c_str(), F_OK) == 0; }

std::string pathKey(const std::string& workingFolder, const std::string& path) {
  const std::string whole = path.starts_with('/') ? path : workingFolder + "/" + path;
  // Most paths are normal already, and parsing them is slow.
  const bool isNormal = whole.find("/.") == whole.npos && whole.find("//") == whole.npos;
  std::string key = isNormal ? whole : toText(toPath(whole).lexically_normal());
#ifdef __APPLE__
  // The usual file system of macOS ignores case.
  for (char& c : key) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
#endif
  return key;
}

}  // namespace spvopt::platform
