#include "platform/program.hpp"

#include <fcntl.h>
#include <io.h>

#include <cstdio>
#include <cstdlib>

#include "platform/termination.hpp"
#include "platform/windows/command_line.hpp"
#include "platform/windows/system.hpp"

namespace spvopt::platform {

// The arguments of main() are in the local code page, which loses characters.
std::vector<std::string> startProgram(int /*argc*/, char** /*argv*/) {
  for (std::FILE* stream : {stdin, stdout, stderr}) ::_setmode(::_fileno(stream), _O_BINARY);
  // The line that shows progress is erased with an escape sequence.
  const HANDLE errors = ::GetStdHandle(STD_ERROR_HANDLE);
  if (DWORD mode = 0; ::GetConsoleMode(errors, &mode)) {
    ::SetConsoleMode(errors, mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
  }
  installTerminationHandlers();
  return splitCommandLine(toUtf8(::GetCommandLineW()));
}

std::string commandName(const std::string& path) {
  std::string name = path.substr(path.find_last_of("/\\:") + 1);
  for (char& c : name) {
    if (c >= 'A' && c <= 'Z') c += 'a' - 'A';
  }
  constexpr std::string_view kExtension = ".exe";
  if (name.ends_with(kExtension)) name.resize(name.size() - kExtension.size());
  return name;
}

std::string executablePath() { return modulePath(nullptr); }

std::optional<std::string> environmentVariable(const std::string& name) {
  const std::wstring wideName = toUtf16(name);
  // The size counts the terminator, so it is 1 for an empty value, which queryText() would take for a failure.
  const DWORD needed = ::GetEnvironmentVariableW(wideName.c_str(), nullptr, 0);
  if (needed == 0) return std::nullopt;
  if (needed == 1) return "";
  return toUtf8(queryText(
      [&](wchar_t* buffer, DWORD size) { return ::GetEnvironmentVariableW(wideName.c_str(), buffer, size); }));
}

// This sets both the system's environment and the C library's copy.
void setEnvironmentVariable(const std::string& name, const std::string& value) {
  ::_wputenv_s(toUtf16(name).c_str(), toUtf16(value).c_str());
}

}  // namespace spvopt::platform
