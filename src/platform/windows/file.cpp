#include "platform/file.hpp"

#include <algorithm>
#include <atomic>

#include "platform/termination.hpp"
#include "platform/windows/system.hpp"

namespace spvopt::platform {
namespace {

HANDLE handleOf(Stream stream) {
  if (stream == Stream::Input) return ::GetStdHandle(STD_INPUT_HANDLE);
  return ::GetStdHandle(stream == Stream::Output ? STD_OUTPUT_HANDLE : STD_ERROR_HANDLE);
}

void writeBytes(HANDLE file, std::string_view bytes) {
  // Network drives refuse very large writes.
  constexpr size_t kMaxBytesPerCall = size_t{16} << 20;
  for (DWORD count = 0; !bytes.empty(); bytes.remove_prefix(count)) {
    checked(
        ::WriteFile(file, bytes.data(), static_cast<DWORD>(std::min(bytes.size(), kMaxBytesPerCall)), &count, nullptr));
  }
}

/// A console would take bytes for its own code page, which other programs share.
void writeToConsole(HANDLE console, std::wstring_view text) {
  for (DWORD count = 0; !text.empty(); text.remove_prefix(count)) {
    checked(::WriteConsoleW(console, text.data(), static_cast<DWORD>(text.size()), &count, nullptr));
  }
}

/// Makes a file beside `target`, since a rename cannot cross volumes, that no other thread or process is using.
HANDLE createBeside(const std::wstring& target, std::wstring& name) {
  static std::atomic<unsigned> count = 0;
  const std::wstring prefix =
      target.substr(0, target.rfind(L'\\') + 1) + L".spv-opt-" + std::to_wstring(::GetCurrentProcessId()) + L"-";
  while (true) {
    name = prefix + std::to_wstring(count++) + L".tmp";
    const HANDLE file = ::CreateFileW(name.c_str(), GENERIC_WRITE, 0, nullptr, CREATE_NEW, 0, nullptr);
    if (file != INVALID_HANDLE_VALUE || ::GetLastError() != ERROR_FILE_EXISTS) return file;
  }
}

/// A rename fails while anybody has either file open, as virus scanners and indexers briefly do. So it is tried for
/// about two seconds.
void renameOver(const std::wstring& source, const std::wstring& target) {
  constexpr DWORD kMaxPauseMilliseconds = 1024;
  for (DWORD pause = 1; !::MoveFileExW(source.c_str(), target.c_str(), MOVEFILE_REPLACE_EXISTING); pause *= 2) {
    const DWORD error = ::GetLastError();
    const bool mayBeInUse = error == ERROR_ACCESS_DENIED || error == ERROR_SHARING_VIOLATION;
    if (!mayBeInUse || pause > kMaxPauseMilliseconds) throw std::system_error(windowsError(error));
    ::Sleep(pause);
  }
}

void replaceFile(const std::wstring& target, std::string_view contents) {
  const TerminationGuard guard;
  std::wstring temporary;
  Handle file(createBeside(target, temporary));
  try {
    writeBytes(file.get(), contents);
    file.close();
    renameOver(temporary, target);
  } catch (...) {
    file = {};
    ::DeleteFileW(temporary.c_str());
    throw;
  }
}

}  // namespace

bool isTerminal(Stream stream) {
  DWORD mode = 0;
  return ::GetConsoleMode(handleOf(stream), &mode) != 0;
}

InputFile::InputFile(const std::string& path)
    : handle_(reinterpret_cast<intptr_t>(Handle(openExisting(systemPath(path), GENERIC_READ)).release())) {}

InputFile InputFile::standardInput() {
  Handle copy = Handle::duplicate(handleOf(Stream::Input), /*isInheritable=*/false);
  return InputFile(reinterpret_cast<intptr_t>(copy.release()));
}

InputFile::~InputFile() { ::CloseHandle(reinterpret_cast<HANDLE>(handle_)); }

InputFile::Status InputFile::status() const {
  const auto file = reinterpret_cast<HANDLE>(handle_);
  BY_HANDLE_FILE_INFORMATION information{};
  // A file may be readable and yet tell nothing of itself, as a redirected standard input does under Wine.
  if (::GetFileType(file) != FILE_TYPE_DISK || !::GetFileInformationByHandle(file, &information)) return {};
  return {.isFolder = (information.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY) != 0,
          .size = uint64_t{information.nFileSizeHigh} << 32 | information.nFileSizeLow};
}

size_t InputFile::read(std::span<char> buffer) const {
  return readSome(reinterpret_cast<HANDLE>(handle_), buffer.data(), buffer.size());
}

void writeToStream(Stream stream, std::string_view contents) {
  if (isTerminal(stream)) return writeToConsole(handleOf(stream), toUtf16(contents));
  writeBytes(handleOf(stream), contents);
}

void writeToPath(const std::string& path, std::string_view contents) {
  const std::wstring target = systemPath(path);
  // This is how the full path of NUL, of CON or of a named pipe begins.
  if (target.starts_with(LR"(\\.\)")) {
    const Handle device(openExisting(target, GENERIC_WRITE));
    if (::GetFileType(device.get()) != FILE_TYPE_DISK) return writeBytes(device.get(), contents);
  }
  const DWORD attributes = ::GetFileAttributesW(target.c_str());
  const auto has = [&](DWORD attribute) { return attributes != INVALID_FILE_ATTRIBUTES && (attributes & attribute); };
  if (has(FILE_ATTRIBUTE_DIRECTORY)) throw std::system_error(std::make_error_code(std::errc::is_a_directory));
  // Version control marks the files that are not checked out so.
  if (has(FILE_ATTRIBUTE_READONLY)) throw std::system_error(windowsError(ERROR_FILE_READ_ONLY));
  replaceFile(has(FILE_ATTRIBUTE_REPARSE_POINT) ? followLinks(target) : target, contents);
}

}  // namespace spvopt::platform
