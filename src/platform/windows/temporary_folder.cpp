#include "platform/temporary_folder.hpp"

#include <atomic>

#include "platform/windows/system.hpp"

namespace spvopt::platform {

// The folder of temporary files is the user's own, so the name need not be hard to guess.
TemporaryFolder::TemporaryFolder() {
  static std::atomic<unsigned> count = 0;
  const std::string parent =
      toUtf8(queryText([](wchar_t* buffer, DWORD size) { return ::GetTempPathW(size, buffer); }));
  DWORD error = ERROR_ALREADY_EXISTS;
  while (error == ERROR_ALREADY_EXISTS) {
    path_ = parent + "spv-opt-" + std::to_string(::GetCurrentProcessId()) + "-" + std::to_string(count++);
    const std::wstring path = systemPath(path_);
    if (::CreateDirectoryW(path.c_str(), nullptr)) return;
    error = ::GetLastError();
  }
  throw std::system_error(windowsError(error), "cannot make a temporary folder");
}

}  // namespace spvopt::platform
