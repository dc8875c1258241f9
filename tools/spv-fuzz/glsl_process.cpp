// glslang as a process for each program, where its library is not installed.

#include <cstdio>
#include <cstring>

#include "driver/error.hpp"
#include "driver/files/files.hpp"
#include "platform/process.hpp"
#include "spv-fuzz/glsl_compiler.hpp"

namespace spvopt::fuzz {

std::vector<uint32_t> compileGlsl(const std::string& path, const CompileOptions& options) {
  const std::string output = path + ".tmp";
  std::vector<std::string> arguments = {SPVOPT_GLSLANG,        "--quiet", "-V",   "--target-env",
                                        options.environment(), "-o",      output, path};
  if (options.debugInfo != DebugInfo::None)
    arguments.emplace_back(options.debugInfo == DebugInfo::Lines ? "-g" : "-gVS");
  if (platform::runProcess(arguments).status != 0) throw Error(arguments[0] + " failed");

  const std::string bytes = readFile(output);
  std::remove(output.c_str());
  std::vector<uint32_t> words(bytes.size() / sizeof(uint32_t));
  std::memcpy(words.data(), bytes.data(), words.size() * sizeof(uint32_t));
  return words;
}

}  // namespace spvopt::fuzz
