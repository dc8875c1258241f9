#include "platform/windows/system.hpp"

#include <algorithm>
#include <array>

namespace spvopt::platform {
namespace {

class WindowsCategory : public std::error_category {
 public:
  const char* name() const noexcept override { return "windows"; }

  std::error_condition default_error_condition(int code) const noexcept override {
    return std::system_category().default_error_condition(code);
  }

  std::string message(int code) const override {
    std::array<wchar_t, 512> buffer{};
    ::FormatMessageW(FORMAT_MESSAGE_FROM_SYSTEM | FORMAT_MESSAGE_IGNORE_INSERTS, nullptr, code, 0, buffer.data(),
                     static_cast<DWORD>(buffer.size()), nullptr);
    std::string text = toUtf8(buffer.data());
    text.erase(text.find_last_not_of(". \r\n") + 1);
    return text.empty() ? "Windows error " + std::to_string(code) : text;
  }
};

}  // namespace

std::wstring toUtf16(std::string_view text) {
  std::wstring result(text.size(), L'\0');
  result.resize(::MultiByteToWideChar(CP_UTF8, 0, text.data(), static_cast<int>(text.size()), result.data(),
                                      static_cast<int>(result.size())));
  return result;
}

std::string toUtf8(std::wstring_view text) {
  constexpr size_t kMaxBytesPerUnit = 3;
  std::string result(kMaxBytesPerUnit * text.size(), '\0');
  result.resize(::WideCharToMultiByte(CP_UTF8, 0, text.data(), static_cast<int>(text.size()), result.data(),
                                      static_cast<int>(result.size()), nullptr, nullptr));
  return result;
}

std::error_code windowsError(DWORD code) {
  static const WindowsCategory kCategory;
  return {static_cast<int>(code), kCategory};
}

std::wstring systemPath(const std::string& path) {
  const std::wstring given = toUtf16(path);
  std::wstring full =
      queryText([&](wchar_t* buffer, DWORD size) { return ::GetFullPathNameW(given.c_str(), size, buffer, nullptr); });
  // This leaves room for the name of a temporary file beside it.
  constexpr size_t kMaxPlainLength = MAX_PATH - 48;
  if (full.size() <= kMaxPlainLength || full.starts_with(LR"(\\?\)") || full.starts_with(LR"(\\.\)")) return full;
  return full.starts_with(LR"(\\)") ? LR"(\\?\UNC)" + full.substr(1) : LR"(\\?\)" + full;
}

std::string modulePath(HMODULE module) {
  return toUtf8(queryText([&](wchar_t* buffer, DWORD size) { return ::GetModuleFileNameW(module, buffer, size); }));
}

Handle Handle::duplicate(HANDLE original, bool isInheritable) {
  HANDLE copy = nullptr;
  const HANDLE self = ::GetCurrentProcess();
  checked(::DuplicateHandle(self, original, self, &copy, 0, isInheritable, DUPLICATE_SAME_ACCESS));
  return Handle(copy);
}

HANDLE openExisting(const std::wstring& path, DWORD access) {
  return ::CreateFileW(path.c_str(), access, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, nullptr,
                       OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS, nullptr);
}

std::wstring followLinks(const std::wstring& path) {
  const Handle file(openExisting(path, /*access=*/0));
  return queryText(
      [&](wchar_t* buffer, DWORD size) { return ::GetFinalPathNameByHandleW(file.get(), buffer, size, 0); });
}

size_t readSome(HANDLE file, char* buffer, size_t size) {
  DWORD count = 0;
  while (::ReadFile(file, buffer, static_cast<DWORD>(std::min<size_t>(size, MAXDWORD)), &count, nullptr)) {
    // An open pipe passes on an empty write. GetFileType() cannot tell one from a socket or from a Unix pipe under
    // Wine, where an empty read is the end.
    if (count != 0 || !::PeekNamedPipe(file, nullptr, 0, nullptr, nullptr, nullptr)) return count;
  }
  const DWORD error = ::GetLastError();
  if (error == ERROR_BROKEN_PIPE || error == ERROR_HANDLE_EOF) return 0;
  throw std::system_error(windowsError(error));
}

}  // namespace spvopt::platform
