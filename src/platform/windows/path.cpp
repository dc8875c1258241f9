#include "platform/path.hpp"

#include "platform/windows/system.hpp"

namespace spvopt::platform {

std::filesystem::path toPath(std::string_view text) { return toUtf16(text); }

std::string toText(const std::filesystem::path& path) { return toUtf8(path.native()); }

bool pathExists(const std::string& path) {
  return !path.empty() && ::GetFileAttributesW(systemPath(path).c_str()) != INVALID_FILE_ATTRIBUTES;
}

std::string pathKey(const std::string& workingFolder, const std::string& path) {
  std::wstring key = systemPath(toText(toPath(workingFolder) / toPath(path)));
  const int size = static_cast<int>(key.size());
  checked(::LCMapStringW(LOCALE_INVARIANT, LCMAP_LOWERCASE, key.data(), size, key.data(), size));
  return toUtf8(key);
}

}  // namespace spvopt::platform
