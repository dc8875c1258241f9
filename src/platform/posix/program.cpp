#include "platform/program.hpp"

#ifdef __APPLE__
#include <mach-o/dyld.h>
#endif

#include <csignal>
#include <cstdint>
#include <cstdlib>
#include <filesystem>

#include "platform/termination.hpp"

namespace spvopt::platform {

std::vector<std::string> startProgram(int argc, char** argv) {
  // A write past the file size limit then fails like any other, and its temporary file is removed.
  std::signal(SIGXFSZ, SIG_IGN);
  installTerminationHandlers();
  return argc == 0 ? std::vector<std::string>(1) : std::vector<std::string>(argv, argv + argc);
}

std::string commandName(const std::string& path) { return path.substr(path.rfind('/') + 1); }

std::string executablePath() {
#ifdef __APPLE__
  uint32_t size = 0;
  _NSGetExecutablePath(nullptr, &size);
  std::vector<char> path(size);
  _NSGetExecutablePath(path.data(), &size);
  return std::filesystem::canonical(path.data());
#else
  return std::filesystem::read_symlink("/proc/self/exe");
#endif
}

std::optional<std::string> environmentVariable(const std::string& name) {
  const char* value = std::getenv(name.c_str());
  return value ? std::optional<std::string>(value) : std::nullopt;
}

void setEnvironmentVariable(const std::string& name, const std::string& value) {
  ::setenv(name.c_str(), value.c_str(), /*overwrite=*/1);
}

}  // namespace spvopt::platform
