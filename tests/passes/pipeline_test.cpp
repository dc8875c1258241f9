#include <sstream>

#include "binary/reader.hpp"
#include "ir/grammar.hpp"
#include "spvopt/spvopt.hpp"
#include "support/catch.hpp"
#include "support/execution.hpp"

namespace spvopt::test {
namespace {

constexpr std::string_view kWithDeadParts = R"(#version 450
#extension GL_EXT_debug_printf : require
layout(constant_id = 4) const float unusedScale = 2.0;
layout(binding = 0) uniform sampler2D unusedTexture;
layout(binding = 1) uniform Light { vec4 tint; int steps; };
layout(location = 0) in vec4 color;
layout(location = 1) in vec2 unusedUv;
layout(location = 0) out vec4 result;
layout(location = 1) out vec4 neverWritten;
vec4 scaled(vec4 value, float factor) {
  if (factor < 0.25) return value;
  vec4 product = value * factor;
  return product;
}
vec4 shade(vec4 base) { return scaled(base, tint.a) + tint; }
void main() {
  vec4 dead = texture(unusedTexture, unusedUv) * unusedScale;
  vec4 sum = vec4(0);
  for (int i = 0; i < (steps & 3); ++i) sum += shade(color);
  debugPrintfEXT("%f", sum.x);
  result = shade(sum);
})";

/// The opcodes in the functions, without debug instructions.
std::vector<std::string_view> codeOf(const Words& words) {
  const auto module = readModule(words);
  std::vector<std::string_view> code;
  for (const Function* function : module->functions()) {
    for (const Block* block : function->blocks()) {
      for (const Instruction* instruction : block->instructions()) code.push_back(opName(instruction->op()));
    }
  }
  return code;
}

TEST_CASE("unused resources, inputs and specialization constants go unless they are preserved", "[pipeline]") {
  const Words input = compileGlsl(kWithDeadParts, "frag");
  const auto names = [&](std::string_view flags) {
    const Words output = optimized(input, flags);
    std::string found;
    for (const char* name : {"unusedScale", "unusedTexture", "unusedUv", "neverWritten"}) {
      if (countLines(output, std::string("OpName %") + name) != 0) found += std::string(name) + " ";
    }
    return found;
  };
  CHECK(names("") == "neverWritten ");
  CHECK(names("--preserve-spec-constants") == "unusedScale neverWritten ");
  CHECK(names("--preserve-bindings") == "unusedTexture neverWritten ");
  CHECK(names("--preserve-interface") == "unusedTexture unusedUv neverWritten ");
}

TEST_CASE("debug information changes no code, and keeps no resource alive", "[pipeline]") {
  const Words plain = optimized(compileGlsl(kWithDeadParts, "frag"));
  const Words debug = optimized(compileGlsl(kWithDeadParts, "frag", GENERATE("-g", "-gVS")));
  CHECK(faultOf(debug).empty());
  CHECK(codeOf(debug) == codeOf(plain));
  CHECK(countLines(debug, "OpVariable .* UniformConstant") == 0);
  CHECK(countLines(debug, "OpLine|DebugLine") > 4);
}

TEST_CASE("promoted variables get debug values, and inlined code its call sites", "[pipeline]") {
  const Words output = optimized(compileGlsl(kWithDeadParts, "frag", "-gVS"));
  CHECK(countLines(output, "DebugDeclare") == 0);
  CHECK(countLines(output, "DebugValue") >= 6);
  // shade() is inlined twice, each time with the scaled() that was inlined into it.
  CHECK(countLines(output, "DebugInlinedAt %\\w+ %\\w+ %\\w+$") == 2);
  CHECK(countLines(output, "DebugScope %\\w+ %\\w+$") >= 4);
  CHECK(countLines(output, "DebugFunctionDefinition") == 1);
}

TEST_CASE("debugPrintf is kept", "[pipeline]") {
  CHECK(countLines(optimized(compileGlsl(kWithDeadParts, "frag")), "OpExtInst %void") == 1);
}

TEST_CASE("an exponential call tree stops at the budget, with a warning", "[pipeline]") {
  std::ostringstream source;
  source << "#version 450\nlayout(binding = 0) buffer Data { uint data[]; };\n"
         << "uint f0(uint x) { return x * x + data[x & 7]; }\n";
  for (int level = 1; level <= 40; ++level) {
    source << "uint f" << level << "(uint x) { return f" << level - 1 << "(f" << level - 1 << "(x)); }\n";
  }
  source << "void main() { data[8] = f40(data[9]); }\n";
  const Result result = optimize(compileGlsl(source.str()), {.flags = {"--skip-validation"}});
  REQUIRE(result.warnings.size() == 1);
  CHECK_THAT(result.warnings[0], hasText("growth budget"));
  CHECK(result.words[3] < 1'000'000);
}

}  // namespace
}  // namespace spvopt::test
