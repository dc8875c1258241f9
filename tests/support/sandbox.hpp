#pragma once

#include <string>
#include <string_view>

#include "platform/temporary_folder.hpp"

namespace spvopt::test {

struct CommandResult {
  /// As a shell gives it: 128 + N after signal N.
  int status = 0;
  std::string out;
  std::string err;
};

/// A temporary folder in which to run commands. It is removed on destruction.
class Sandbox {
 public:
  Sandbox();

  std::string path(std::string_view name) const;
  bool exists(std::string_view name) const;
  std::string read(std::string_view name) const;
  /// Makes the folders that the name needs.
  void write(std::string_view name, std::string_view contents) const;

  /// Runs a shell command in the folder, with the project's tools, and the alias spirv-opt, first on PATH.
  CommandResult run(const std::string& command) const;

 private:
  platform::TemporaryFolder root_;
};

/// `text` as one word of a shell command.
std::string shellQuoted(std::string_view text);

}  // namespace spvopt::test
