// Optimizes each shader under shaders/ and holds the results to its header lines.
#include <algorithm>

#include "driver/error.hpp"
#include "driver/flags/flags.hpp"
#include "driver/optimizer.hpp"
#include "support/catch.hpp"
#include "support/golden.hpp"
#include "support/paths.hpp"
#include "support/shader_case.hpp"
#include "support/shader_execution.hpp"
#include "support/text_checks.hpp"

namespace spvopt::test {
namespace {

std::string joinLines(const std::vector<std::string>& lines) {
  std::string text;
  for (const std::string& line : lines) text += line + "\n";
  return text;
}

void checkRefusal(const ShaderCase& shader, const Settings& settings, const std::string& pattern) {
  std::string message = "(no error)";
  try {
    optimizeModule(shader.input, settings);
  } catch (const Error& error) {
    message = error.what();
  }
  INFO("check-error: " + pattern + "\nbut got: " + message);
  CHECK(countLines(message, pattern) > 0);
}

void checkRun(const ShaderCase& shader, const ShaderRun& run) {
  const std::string flags = "--target-env=" + shader.environment + " " + shader.commonFlags + " " + run.flags;
  INFO("spv-opt " + flags);
  const Settings settings = parseFlags(splitFlags(flags));
  const auto refusal = std::ranges::find(run.directives, "check-error", &Directive::key);
  if (refusal != run.directives.end()) return checkRefusal(shader, settings, refusal->value);

  // This throws unless the output is valid for the shader's environment.
  const Outcome outcome = optimizeModule(shader.input, settings);
  CHECK(optimizeModule(shader.input, settings).words == outcome.words);
  if (run.isGolden) checkGolden(sourcePath("shaders/" + shader.name + ".golden"), goldenText(outcome.words));

  const std::string assembly = disassemble(outcome.words);
  const std::string messages = joinLines(outcome.warnings) + joinLines(formatRemarks(outcome.remarks));
  INFO(assembly + messages);
  for (const std::string& check : failedChecks(run.directives, assembly)) FAIL_CHECK(check);
  for (const auto& [key, value] : run.directives) {
    if (key != "check-message") continue;
    INFO("check-message: " + value);
    CHECK(countLines(messages, value) > 0);
  }
  checkExecution(shader, run, outcome.words);
}

void testCurrentShader() {
  const ShaderCase shader = loadShader(Catch::getResultCapture().getCurrentTestName());
  for (const ShaderRun& run : shader.runs) checkRun(shader, run);
}

}  // namespace

void registerShaderTests() {
  static const std::vector<std::string> names = shaderNames();
  for (const std::string& name : names) {
    REGISTER_TEST_CASE(testCurrentShader, name, "[shader]");
  }
}

}  // namespace spvopt::test
