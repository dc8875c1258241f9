#include "support/sandbox.hpp"

#include <filesystem>

#include "driver/files/files.hpp"
#include "platform/process.hpp"
#include "support/paths.hpp"

namespace spvopt::test {

namespace fs = std::filesystem;

Sandbox::Sandbox() { fs::create_directory(path("")); }

std::string Sandbox::path(std::string_view name) const { return (root_.path() + "/work/").append(name); }
bool Sandbox::exists(std::string_view name) const { return fs::exists(path(name)); }
std::string Sandbox::read(std::string_view name) const { return readFile(path(name)); }

void Sandbox::write(std::string_view name, std::string_view contents) const {
  fs::create_directories(fs::path(path(name)).parent_path());
  writeFile(path(name), contents);
}

CommandResult Sandbox::run(const std::string& command) const {
  const std::string script = "unset SPV_OPT_FLAGS; PATH=" + shellQuoted(buildPath("alias") + ":" + buildPath("")) +
                             ":$PATH; cd " + shellQuoted(path("")) + " && (" + command +
                             "\n) </dev/null >../out 2>../err";
  const int status = platform::runProcess({"/bin/sh", "-c", script}).status;
  return {status, read("../out"), read("../err")};
}

std::string shellQuoted(std::string_view text) {
  std::string quoted = "'";
  for (const char c : text) quoted += c == '\'' ? std::string("'\\''") : std::string(1, c);
  return quoted + "'";
}

}  // namespace spvopt::test
