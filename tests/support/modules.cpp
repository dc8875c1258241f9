#include "support/modules.hpp"

#include <filesystem>
#include <iomanip>
#include <regex>
#include <sstream>

#include "driver/files/files.hpp"
#include "driver/files/input_formats.hpp"
#include "driver/flags/flags.hpp"
#include "driver/optimizer.hpp"
#include "support/paths.hpp"
#include "support/sandbox.hpp"

namespace spvopt::test {

namespace fs = std::filesystem;

Words assembleText(std::string_view text, std::string_view environment) {
  return assemble(text, parseEnvironment(environment));
}

Words compileGlsl(std::string_view source, std::string_view stage, std::string_view glslangFlags,
                  std::string_view environment) {
  const std::string input = "shader." + std::string(stage);
  const std::string command = shellQuoted(glslangPath()) + " -V --target-env " + std::string(environment) + " " +
                              std::string(glslangFlags) + " " + input + " -o shader.spv";
  const std::string compilerAge = std::to_string(fs::last_write_time(glslangPath()).time_since_epoch().count());
  const size_t key = std::hash<std::string>()(compilerAge + command + std::string(source));
  const fs::path cached = buildPath("glsl-cache/" + std::to_string(key) + ".spv");
  if (!fs::exists(cached)) {
    const Sandbox sandbox;
    sandbox.write(input, source);
    const CommandResult result = sandbox.run(command);
    if (result.status != 0) throw std::runtime_error("glslangValidator failed:\n" + result.out + result.err);
    fs::create_directories(cached.parent_path());
    writeFile(cached, sandbox.read("shader.spv"));
  }
  return decodeModule(readFile(cached), SPV_ENV_UNIVERSAL_1_6);
}

std::vector<std::string> splitFlags(std::string_view flags) {
  std::istringstream stream{std::string(flags)};
  std::vector<std::string> words;
  for (std::string word; stream >> std::quoted(word);) words.push_back(word);
  return words;
}

Words optimized(const Words& words, std::string_view flags) {
  return optimizeModule(words, parseFlags(splitFlags(flags))).words;
}

std::string faultOf(const Words& words, std::string_view environment, std::string_view flags) {
  ValidatorSettings validator = parseFlags(splitFlags(flags)).validator;
  validator.environment = parseEnvironment(environment);
  return findFault(words, validator).value_or("");
}

size_t countLines(const std::string& text, const std::string& pattern) {
  const std::regex expression(pattern);
  std::istringstream lines(text);
  size_t count = 0;
  for (std::string line; std::getline(lines, line);) count += std::regex_search(line, expression);
  return count;
}

size_t countLines(const Words& words, const std::string& pattern) { return countLines(disassemble(words), pattern); }

}  // namespace spvopt::test
