// The project keeps paths as UTF-8 strings. On Windows, std::filesystem would take those for the local code page, so
// every conversion goes through toPath() and toText().
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace spvopt::platform {

#ifdef _WIN32
inline constexpr std::string_view kPathSeparators = "/\\";
inline constexpr char kPathListSeparator = ';';
#else
inline constexpr std::string_view kPathSeparators = "/";
inline constexpr char kPathListSeparator = ':';
#endif

std::filesystem::path toPath(std::string_view text);
std::string toText(const std::filesystem::path& path);

/// Returns the part of `path` before its file name, with the last separator.
inline std::string folderOf(const std::string& path) { return path.substr(0, path.find_last_of(kPathSeparators) + 1); }

/// It is quicker than std::filesystem::exists(), which first parses the path.
bool pathExists(const std::string& path);

/// Returns a text that is equal for the ways of spelling one path. It follows no links. Where the system ignores case
/// it is in lower case, so that an extension such as ".spv" can be found in it.
std::string pathKey(const std::string& workingFolder, const std::string& path);

}  // namespace spvopt::platform
