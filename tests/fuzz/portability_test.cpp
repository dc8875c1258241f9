// The checks of the portability family must bite on planted faults, and its programs must be free of them.
#include "spv-fuzz/family.hpp"
#include "spv-fuzz/fragile_forms.hpp"
#include "support/catch.hpp"
#include "support/modules.hpp"

namespace spvopt::test {
namespace {

using Texts = std::vector<std::string>;

/// A compute shader whose entry block has `%u`, `%s` and `%f`, and goes on with `code`.
Words withCode(const std::string& code) {
  return assembleText(R"(
      OpCapability Shader
      OpCapability GroupNonUniform
      %glsl = OpExtInstImport "GLSL.std.450"
      OpMemoryModel Logical GLSL450
      OpEntryPoint GLCompute %main "main" %lane
      OpExecutionMode %main LocalSize 8 1 1
      OpDecorate %lane BuiltIn LocalInvocationIndex
      %void = OpTypeVoid
      %fn = OpTypeFunction %void
      %bool = OpTypeBool
      %uint = OpTypeInt 32 0
      %int = OpTypeInt 32 1
      %float = OpTypeFloat 32
      %subgroup = OpConstant %uint 3
      %pinput = OpTypePointer Input %uint
      %lane = OpVariable %pinput Input
      %main = OpFunction %void None %fn
      %entry = OpLabel
      %u = OpLoad %uint %lane
      %s = OpBitcast %int %u
      %f = OpConvertUToF %float %u
      )" + code + "\nOpReturn\nOpFunctionEnd");
}

Texts formsIn(const std::string& code) { return fuzz::findNewFragileForms(withCode(""), withCode(code)); }

TEST_CASE("an operation with the wrong signedness is fragile", "[fuzz]") {
  const std::pair<const char*, Texts> rows[] = {
      {"OpShiftRightLogical %uint %s %u", {"wrong signedness in OpShiftRightLogical"}},
      {"OpShiftRightArithmetic %uint %s %u", {"wrong signedness in OpShiftRightArithmetic"}},
      {"OpShiftRightArithmetic %int %s %u", {}},
      {"OpConvertUToF %float %s", {"wrong signedness in OpConvertUToF"}},
      {"OpConvertFToS %uint %f", {"wrong signedness in OpConvertFToS"}},
      {"OpULessThan %bool %s %s", {"wrong signedness in OpULessThan"}},
      {"OpSDiv %int %s %u", {"wrong signedness in OpSDiv"}},
      {"OpExtInst %uint %glsl UMin %u %s", {"wrong signedness in OpExtInst 38"}},
      {"OpBitwiseAnd %uint %s %u", {"mixed signedness in OpBitwiseAnd"}},
      {"OpIAdd %uint %s %s", {"mixed signedness in OpIAdd"}},
      {"OpIEqual %bool %s %s", {}}};
  for (const auto& [operation, forms] : rows) {
    INFO(operation);
    CHECK(formsIn(std::string("%x = ") + operation) == forms);
  }
}

TEST_CASE("a fragile form that the input has is not new", "[fuzz]") {
  const std::string mixed = "%x = OpIAdd %uint %u %s\n";
  CHECK(fuzz::findNewFragileForms(withCode(mixed), withCode(mixed + "%y = OpIAdd %int %s %u")).empty());
  CHECK(fuzz::findNewFragileForms(withCode(mixed), withCode("%x = OpIMul %uint %u %s")).size() == 1);
}

TEST_CASE("a subgroup operation in a case for several values is fragile", "[fuzz]") {
  const auto isFragile = [](const std::string& operands, const std::string& afterOther = "%merge") {
    return !formsIn("OpSelectionMerge %merge None\nOpSwitch " + operands + "\n%other = OpLabel\nOpBranch " +
                    afterOther + R"(
        %vote = OpLabel
        %inside = OpGroupNonUniformElect %bool %subgroup
        OpBranch %merge
        %merge = OpLabel
        %after = OpGroupNonUniformElect %bool %subgroup)")
                .empty();
  };
  CHECK(!isFragile("%u %other 1 %vote"));
  CHECK(isFragile("%u %other 1 %vote 2 %vote"));
  CHECK(isFragile("%u %vote 1 %other"));
  CHECK(isFragile("%u %merge 1 %other 2 %vote", "%vote"));
  CHECK(!isFragile("%subgroup %vote 1 %other"));
}

TEST_CASE("a portability program has no fragile form that would excuse one in its output", "[fuzz]") {
  for (uint64_t seed = 1; seed <= 16; ++seed) {
    const fuzz::Program program = fuzz::generate(fuzz::findFamily("portability"), seed);
    INFO(program.source);
    const Texts forms = fuzz::findNewFragileForms(withCode(""), compileGlsl(program.source, "comp", "", "vulkan1.3"));
    CAPTURE(forms);
    CHECK(forms.empty());
  }
}

}  // namespace
}  // namespace spvopt::test
