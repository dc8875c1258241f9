#include "platform/folder.hpp"

#include <filesystem>

namespace spvopt::platform {

bool isFolder(const std::string& path) {
  std::error_code ignored;
  return std::filesystem::is_directory(path, ignored);
}

std::vector<std::string> filesUnder(const std::string& folder, const std::string& skippedFolder) {
  const std::filesystem::path skipped = skippedFolder;
  std::vector<std::string> files;
  for (std::filesystem::recursive_directory_iterator entry(folder); entry != end(entry); ++entry) {
    if (std::error_code ignored; !entry->is_directory(ignored)) {
      files.push_back(entry->path());
    } else if (std::filesystem::equivalent(*entry, skipped, ignored)) {
      entry.disable_recursion_pending();
    }
  }
  return files;
}

void makeFolders(const std::string& folder) { std::filesystem::create_directories(folder); }

}  // namespace spvopt::platform
