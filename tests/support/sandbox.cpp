#include "support/sandbox.hpp"

#include <sys/wait.h>

#include <cstdlib>
#include <filesystem>
#include <stdexcept>

#include "driver/files/files.hpp"
#include "support/paths.hpp"

namespace spvopt::test {

namespace fs = std::filesystem;

Sandbox::Sandbox() : root_(fs::temp_directory_path() / "spvopt-test-XXXXXX") {
  if (mkdtemp(root_.data()) == nullptr) throw std::runtime_error("cannot make " + root_);
  fs::create_directory(path(""));
}

Sandbox::~Sandbox() {
  std::error_code ignored;
  fs::remove_all(root_, ignored);
}

std::string Sandbox::path(std::string_view name) const { return (root_ + "/work/").append(name); }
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
  const int status = std::system(script.c_str());
  return {WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status), read("../out"), read("../err")};
}

std::string shellQuoted(std::string_view text) {
  std::string quoted = "'";
  for (const char c : text) quoted += c == '\'' ? std::string("'\\''") : std::string(1, c);
  return quoted + "'";
}

}  // namespace spvopt::test
