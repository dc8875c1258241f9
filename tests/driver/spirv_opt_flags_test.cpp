// Every flag of spirv-opt works through the alias. shaders/flags/ checks the effects of those that run our passes.
#include "driver/flags/spirv_opt_flags.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <sstream>

#include "driver/pass_manager/pass_table.hpp"
#include "driver/sample.hpp"
#include "support/paths.hpp"
#include "support/shader_case.hpp"

namespace spvopt::test {
namespace {

/// What follows the flags that need a value.
const std::map<std::string, std::string> kValues = {
    {"--convert-to-sampled-image", "='0:1 0:2'"},
    {"--loop-fission", "=8"},
    {"--loop-fusion", "=8"},
    {"--loop-peeling-threshold", "=8"},
    {"--loop-unroll-partial", "=2"},
    {"--max-id-bound", "=1000"},
    {"--modify-maximal-reconvergence", "=add"},
    {"--reduce-load-size", "=0.5"},
    {"--scalar-replacement", "=0"},
    {"--set-spec-const-default-value", " '1:100 2:400'"},
    {"--struct-packing", "=Data:std430"},
    {"--switch-descriptorset", "=0:1"},
    {"--target-env", "=vulkan1.2"},
    {"-Oconfig", "=flags.cfg"},
};

constexpr std::string_view kShader = R"(#version 450
layout(constant_id = 1) const int taps = 3;
layout(constant_id = 2) const int stride = 1;
layout(binding = 0) buffer Data { float data[64]; };
float weight(int i) { return i == 0 ? 2.0 : 1.0; }
void main() {
  for (int i = 0; i < taps; ++i) data[0] += data[i * stride] * weight(i);
})";

/// A flag is the first word of a line that is indented by two blanks.
std::set<std::string> flagsIn(const std::string& help) {
  std::set<std::string> flags;
  std::istringstream lines(help);
  for (std::string line; std::getline(lines, line);) {
    if (line.starts_with("  -")) flags.insert(line.substr(2, line.find_first_of(" =[,", 2) - 2));
  }
  return flags;
}

std::string withValue(const std::string& flag) { return kValues.contains(flag) ? flag + kValues.at(flag) : flag; }

bool isForwarded(const std::string& flag) {
  return std::ranges::any_of(spirvOptFlags(),
                             [&](const SpirvOptFlag& row) { return row.flag == flag && row.ours.empty(); });
}

TEST_CASE_METHOD(SampleSandbox, "the alias takes every flag in spirv-opt's help", "[cli]") {
  write("in.spv", asBytes(compileGlsl(kShader)));
  write("flags.cfg", "--merge-blocks\n-O\n");
  const std::string real = shellQuoted(realSpirvOptPath());
  const std::set<std::string> flags = flagsIn(succeed(real + " --help").out);
  REQUIRE(flags.size() > 70);
  for (const std::string& flag : flags) {
    const std::string arguments = " in.spv " + withValue(flag) + " -o -";
    const std::string output = succeed("spirv-opt" + arguments).out;
    INFO(flag);
    CHECK_FALSE(output.empty());
    if (isForwarded(flag)) CHECK((output == succeed(real + arguments).out));
  }
}

TEST_CASE_METHOD(SampleSandbox, "every flag in spirv-val's help is known", "[cli]") {
  const std::string help = succeed("\"$(dirname " + shellQuoted(realSpirvOptPath()) + ")/spirv-val\" --help").out;
  REQUIRE(flagsIn(help).size() > 15);
  for (const std::string& flag : flagsIn(help)) {
    succeed("spv-opt in.spv -o out.spv " + (flag.starts_with("--max-") ? flag + " 1000" : withValue(flag)));
  }
}

TEST_CASE_METHOD(SampleSandbox, "the alias copies to workgroup memory only when told to", "[cli]") {
  write("in.spv", asBytes(loadShader("workgroup/matmul_divisible.comp").input));
  const auto copies = [&](const std::string& command) {
    return countLines(succeed(command + " -O in.spv -S -o -").out, "OpVariable .* Workgroup") != 0;
  };
  CHECK(copies("spv-opt"));
  CHECK_FALSE(copies("spirv-opt"));
  CHECK(copies("SPV_OPT_FLAGS='--copy-to-workgroup' spirv-opt"));
}

TEST_CASE("the validator's flags reach the validator", "[cli]") {
  const Words packed = compileGlsl(R"(#version 450
#extension GL_EXT_scalar_block_layout : require
layout(binding = 0, scalar) uniform Weights { float weights[4]; };
layout(binding = 1) buffer Data { float data; };
void main() { data = weights[1]; })");
  CHECK_THROWS_WITH(optimized(packed, "--target-env=vulkan1.2"), hasText("stride"));
  for (const std::string flag : {"--scalar-block-layout", "--uniform-buffer-standard-layout", "--skip-block-layout"}) {
    CHECK_NOTHROW(optimized(packed, "--target-env=vulkan1.2 " + flag));
  }
}

TEST_CASE("forwarded passes run in order among ours", "[cli]") {
  const Words words = assembleText(kSample);
  CHECK(countLines(optimized(words, "--mem2reg --relax-float-ops"), "RelaxedPrecision") == 2);
  CHECK(countLines(optimized(words, "--relax-float-ops --compact-ids"), "RelaxedPrecision") == 3);
  CHECK_THROWS_WITH(optimized(words, "--loop-fission=0"), hasText("SPIRV-Tools failed to run --loop-fission=0: "));
  CHECK_THROWS_WITH(optimized(assembleText(kInvalidSample), "--relax-float-ops"), hasText("line 22: "));
}

TEST_CASE("without validation, a forwarded pass gets a module with pointers in locals, but no broken one", "[cli]") {
  const std::string flags = "--skip-validation --relax-float-ops";
  CHECK_THROWS_WITH(optimized(assembleText(kInvalidSample), flags),
                    hasText("malformed module") && hasText("line 22: "));
  const std::string withType = replaced(kSample, "%p_in =", "%pp = OpTypePointer Function %p_local\n%p_in =");
  const Words illegal = assembleText(replaced(withType, "%x =", "%reference = OpVariable %pp Function\n%x ="));
  REQUIRE(!faultOf(illegal).empty());
  CHECK(countLines(optimized(illegal, flags), "RelaxedPrecision") == 3);
}

TEST_CASE("the flags of spirv-opt lead to passes that exist", "[cli]") {
  for (const SpirvOptFlag& row : spirvOptFlags()) {
    INFO(std::string(row.flag));
    CHECK(findPass(row.flag) == nullptr);
    for (const std::string& ours : splitFlags(row.ours)) CHECK(findPass(ours) != nullptr);
  }
}

}  // namespace
}  // namespace spvopt::test
