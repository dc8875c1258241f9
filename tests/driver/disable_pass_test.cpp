#include <set>

#include "driver/flags/disabled_passes.hpp"
#include "driver/flags/flags.hpp"
#include "driver/optimizer.hpp"
#include "driver/sample.hpp"
#include "spvopt/spvopt.hpp"
#include "support/execution.hpp"

namespace spvopt::test {
namespace {

constexpr std::string_view kKernel = R"(#version 450
#extension GL_EXT_control_flow_attributes : require
layout(local_size_x = 8) in;
layout(binding = 0) readonly buffer Weights { uint weights[]; };
layout(binding = 1) buffer Sums { uint sums[]; };
layout(push_constant) uniform Shape { uint n; };
struct Pair { uvec2 value; uint history[4]; };
uint total;
Pair step(Pair pair, uint j) {
  if (j == 3) return pair;
  pair.value += uvec2(weights[j], j);
  pair.history[j % 4] = pair.value.x;
  return pair;
}
void main() {
  uint i = gl_GlobalInvocationID.x;
  Pair pair = Pair(uvec2(i), uint[](1, 2, 3, 4));
  total = 0;
  for (uint j = 0; j < n; ++j) {
    pair = step(pair, j);
    [[unroll]] for (uint lane = 0; lane < 2; ++lane) sums[i * 2 + lane] += pair.value[lane];
    total += j > i ? pair.history[i % 4] : 1;
  }
  sums[i * 2] += total;
})";

std::set<std::string_view> passesRun(const std::string& flags) {
  Settings settings = parseFlags(splitFlags(flags));
  settings.timePasses = true;
  std::set<std::string_view> names;
  for (const PassTime& time : optimizeModule(compileGlsl(kKernel), settings).times) {
    if (time.pass.starts_with("--")) names.insert(time.pass);
  }
  return names;
}

TEST_CASE("--disable-pass takes just the passes that -O runs", "[disable-pass]") {
  std::set<std::string_view> offered;
  for (const Pass* pass : passesOfOptimization()) offered.insert(pass->flag);
  std::set<std::string_view> expected = passesRun("-O");
  // These wait for input that is illegal, or for --next-stage.
  expected.insert({"--retype-pointers", "--unroll-for-constants", "--trace-interpolants", "--number-handles",
                   "--flatten-descriptors", "--branch-on-choices", "--place-interlock", "--remove-unread-outputs"});
  CHECK(offered == expected);
  for (const std::string name : {"mem2rge", "strip-debug", "promote-storage", ""}) {
    CHECK_THAT(optimize(assembleText(kSample), {.flags = {"--disable-pass=" + name}}).error,
               hasText("'" + name + "' is no pass of -O") && hasText("mem2reg, inline, simplify"));
  }
}

TEST_CASE("the pipelines give the same results with any one pass left out", "[disable-pass]") {
  const Words kernel = compileGlsl(kKernel);
  for (const Pass* pass : passesOfOptimization()) {
    for (const std::string level : {"-O", "-Os"}) {
      const std::string flags = level + " --disable-pass=" + std::string(pass->flag);
      INFO(flags);
      CHECK_FALSE(passesRun(flags).contains(pass->flag));
      requireSameResults(kernel, optimized(kernel, flags), "push=9");
    }
  }
}

TEST_CASE_METHOD(SampleSandbox, "--disable-pass may be repeated, and spares a pass that is asked for",
                 "[disable-pass][cli]") {
  const std::set<std::string_view> passes = passesRun("--disable-pass=unroll --disable-pass inline");
  CHECK(passes.size() + 2 == passesRun("-O").size());
  CHECK(passesRun("--disable-pass=unroll -O --unroll").contains("--unroll"));

  write("kernel.spv", asBytes(compileGlsl(kKernel)));
  write("flags.cfg", "-O --disable-pass=inline");
  CHECK(countLines(succeed("spirv-opt -Oconfig=flags.cfg kernel.spv -S -o -").out, "OpFunctionCall") == 1);
}

}  // namespace
}  // namespace spvopt::test
