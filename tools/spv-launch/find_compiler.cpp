#include "find_compiler.hpp"

#include <algorithm>
#include <filesystem>
#include <vector>

#include "driver/error.hpp"
#include "driver/files/files.hpp"
#include "platform/path.hpp"
#include "platform/program.hpp"

namespace spvopt::launch {
namespace {

namespace fs = std::filesystem;

std::vector<fs::path> searchedFolders() {
  std::vector<fs::path> folders;
  const std::string list = platform::environmentVariable("PATH").value_or("");
  for (size_t start = 0, end = 0; start < list.size(); start = end + 1) {
    end = std::min(list.find(platform::kPathListSeparator, start), list.size());
    folders.push_back(platform::toPath(end == start ? "." : list.substr(start, end - start)));
  }
  if (const auto sdk = platform::environmentVariable("VULKAN_SDK")) folders.push_back(platform::toPath(*sdk) / "bin");
  return folders;
}

bool isProgram(const fs::path& file) {
  std::error_code absent;
  const fs::file_status status = fs::status(file, absent);
  constexpr fs::perms kExecute = fs::perms::owner_exec | fs::perms::group_exec | fs::perms::others_exec;
  return fs::is_regular_file(status) && (status.permissions() & kExecute) != fs::perms::none;
}

/// A launcher has a compiler's name through a link, or as a copy where there are no links.
bool isLauncher(const fs::path& file, const std::string& self) {
  if (platform::commandName(platform::toText(fs::canonical(file))) == "spv-launch") return true;
  return fs::file_size(file) == fs::file_size(platform::toPath(self)) &&
         readFile(platform::toText(file)) == readFile(self);
}

}  // namespace

std::string findCompiler(const std::string& name, const std::string& variable) {
  if (!platform::folderOf(name).empty()) return name;
  if (const auto chosen = platform::environmentVariable(variable); chosen && !chosen->empty()) return *chosen;

  const std::string self = platform::executablePath();
  fs::path fileName = platform::toPath(name);
  if (!fileName.has_extension()) fileName += platform::toPath(self).extension();
  for (const fs::path& folder : searchedFolders()) {
    const fs::path file = folder / fileName;
    if (isProgram(file) && !isLauncher(file, self)) return platform::toText(file);
  }
  throw Error("found no " + name + " on PATH or in VULKAN_SDK; set " + variable + " to its path");
}

}  // namespace spvopt::launch
