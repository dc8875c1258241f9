#include "platform/folder.hpp"

#include <memory>
#include <optional>

#include "platform/path.hpp"
#include "platform/windows/system.hpp"

namespace spvopt::platform {
namespace {

/// It is the same for all the paths that lead to one folder. A file index would be too, but some drives have none.
std::optional<std::string> identityOf(const std::string& folder) try {
  return pathKey({}, toUtf8(followLinks(systemPath(folder))));
} catch (const std::system_error&) {
  return std::nullopt;
}

/// A folder that a cloud service fills on demand is a reparse point too, but stands for no other name.
bool isLink(const WIN32_FIND_DATAW& entry) {
  return (entry.dwFileAttributes & FILE_ATTRIBUTE_REPARSE_POINT) != 0 && IsReparseTagNameSurrogate(entry.dwReserved0);
}

/// Calls `visit(path, entry)` for all that `folder` holds.
template <typename Visit>
void forEachEntry(const std::string& folder, Visit visit) {
  const auto checkEnd = [&](DWORD expected) {
    if (const DWORD error = ::GetLastError(); error != expected) {
      throw std::filesystem::filesystem_error("cannot list", toPath(folder), windowsError(error));
    }
  };
  const std::string prefix = toText(toPath(folder) / "");
  const std::wstring pattern = systemPath(prefix + "*");
  WIN32_FIND_DATAW entry{};
  const HANDLE search = ::FindFirstFileW(pattern.c_str(), &entry);
  if (search == INVALID_HANDLE_VALUE) return checkEnd(ERROR_FILE_NOT_FOUND);
  const std::unique_ptr<void, decltype(&::FindClose)> closer(search, ::FindClose);
  do {
    if (const std::string name = toUtf8(entry.cFileName); name != "." && name != "..") visit(prefix + name, entry);
  } while (::FindNextFileW(search, &entry));
  checkEnd(ERROR_NO_MORE_FILES);
}

}  // namespace

bool isFolder(const std::string& path) {
  const DWORD attributes = path.empty() ? INVALID_FILE_ATTRIBUTES : ::GetFileAttributesW(systemPath(path).c_str());
  return attributes != INVALID_FILE_ATTRIBUTES && (attributes & FILE_ATTRIBUTE_DIRECTORY) != 0;
}

std::vector<std::string> filesUnder(const std::string& folder, const std::string& skippedFolder) {
  const std::optional<std::string> skipped = identityOf(skippedFolder);
  std::vector<std::string> files;
  std::vector<std::string> pending{folder};
  while (!pending.empty()) {
    const std::string next = std::move(pending.back());
    pending.pop_back();
    forEachEntry(next, [&](std::string path, const WIN32_FIND_DATAW& entry) {
      if ((entry.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY) == 0) {
        files.push_back(std::move(path));
      } else if (!isLink(entry) && (!skipped || identityOf(path) != skipped)) {
        pending.push_back(std::move(path));
      }
    });
  }
  return files;
}

void makeFolders(const std::string& folder) {
  // A step may fail and do no harm: another thread was first, or the part is the name of a server.
  std::error_code error;
  std::filesystem::path made;
  for (const std::filesystem::path& part : toPath(folder)) {
    const std::wstring path = systemPath(toText(made /= part));
    if (!::CreateDirectoryW(path.c_str(), nullptr)) error = windowsError();
  }
  if (!isFolder(folder)) throw std::system_error(error);
}

}  // namespace spvopt::platform
