// What the Windows half of the layer shares. No header outside this folder includes it, so the macros of windows.h
// stay here.
#pragma once

#ifndef NOMINMAX
#define NOMINMAX
#endif
#ifndef WIN32_LEAN_AND_MEAN
#define WIN32_LEAN_AND_MEAN
#endif
#include <windows.h>

#include <string>
#include <string_view>
#include <system_error>
#include <utility>

namespace spvopt::platform {

/// Both put U+FFFD in place of what is not Unicode.
std::wstring toUtf16(std::string_view text);
std::string toUtf8(std::wstring_view text);

/// Its message is UTF-8, while that of std::system_category() is in the local code page.
std::error_code windowsError(DWORD code = ::GetLastError());

/// Takes the result of a system call that returns zero on failure.
template <typename T>
T checked(T result) {
  if (!result) throw std::system_error(windowsError());
  return result;
}

/// Returns the text that `call(buffer, size)` writes. The call returns the length, or at least `size` if the buffer is
/// too short, or zero on failure.
template <typename Call>
std::wstring queryText(Call call) {
  std::wstring text(MAX_PATH, L'\0');
  while (true) {
    const DWORD length = checked(call(text.data(), static_cast<DWORD>(text.size())));
    const bool fits = length < text.size();
    text.resize(fits ? length : 2 * size_t{length});
    if (fits) return text;
  }
}

/// Returns the absolute and normal form of `path`, with the prefix that lifts the limit of MAX_PATH where it is long.
std::wstring systemPath(const std::string& path);

/// Returns the file of a loaded library, or for null that of the program.
std::string modulePath(HMODULE module);

/// An open file, pipe or process, which is closed on destruction.
class Handle {
 public:
  Handle() = default;
  /// Takes the result of the call that opened it.
  explicit Handle(HANDLE value) : value_(checked(value == INVALID_HANDLE_VALUE ? nullptr : value)) {}
  Handle(Handle&& other) noexcept : value_(other.release()) {}
  Handle& operator=(Handle&& other) noexcept {
    std::swap(value_, other.value_);
    return *this;
  }
  ~Handle() {
    if (isOpen()) ::CloseHandle(value_);
  }

  static Handle duplicate(HANDLE original, bool isInheritable);

  bool isOpen() const { return value_ != nullptr; }
  HANDLE get() const { return value_; }
  HANDLE release() { return std::exchange(value_, nullptr); }
  /// A network drive may report a full disk only here.
  void close() { checked(::CloseHandle(release())); }

 private:
  HANDLE value_ = nullptr;
};

/// It opens folders too, and like POSIX keeps nobody else from the file.
HANDLE openExisting(const std::wstring& path, DWORD access);

/// Returns the path of the file that `path` leads to, which must exist.
std::wstring followLinks(const std::wstring& path);

/// Waits for at least one byte of a file or a pipe, and returns how many it read. It returns 0 at the end.
size_t readSome(HANDLE file, char* buffer, size_t size);

}  // namespace spvopt::platform
