// glslang as a process for each program, where its library is not installed.
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstdio>
#include <cstring>

#include "driver/error.hpp"
#include "driver/files/files.hpp"
#include "spv-fuzz/glsl_compiler.hpp"

extern char** environ;

namespace spvopt::fuzz {

std::vector<uint32_t> compileGlsl(const std::string& path, const CompileOptions& options) {
  const std::string output = path + ".tmp";
  std::vector<std::string> arguments = {SPVOPT_GLSLANG,        "--quiet", "-V",   "--target-env",
                                        options.environment(), "-o",      output, path};
  if (options.debugInfo != DebugInfo::None)
    arguments.emplace_back(options.debugInfo == DebugInfo::Lines ? "-g" : "-gVS");
  std::vector<char*> argv(arguments.size() + 1);
  for (size_t i = 0; i < arguments.size(); ++i) argv[i] = arguments[i].data();

  pid_t child = 0;
  if (const int error = posix_spawnp(&child, argv[0], nullptr, nullptr, argv.data(), environ)) {
    throw Error("cannot start " + arguments[0] + ": " + std::strerror(error));
  }
  int status = 0;
  if (waitpid(child, &status, 0) < 0 || status != 0) throw Error(arguments[0] + " failed");

  const std::string bytes = readFile(output);
  std::remove(output.c_str());
  std::vector<uint32_t> words(bytes.size() / sizeof(uint32_t));
  std::memcpy(words.data(), bytes.data(), words.size() * sizeof(uint32_t));
  return words;
}

}  // namespace spvopt::fuzz
