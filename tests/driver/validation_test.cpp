// Which rules a module is held to, and who is blamed when it breaks them.
#include <algorithm>

#include "driver/flags/flags.hpp"
#include "driver/optimizer.hpp"
#include "driver/sample.hpp"
#include "driver/validator/excerpt.hpp"
#include "ir/constants.hpp"
#include "ir/module.hpp"
#include "spvopt/spvopt.hpp"
#include "support/shader_case.hpp"

namespace spvopt::test {
namespace {

/// The universal rules take any scope. No Vulkan takes CrossDevice, and Vulkan 1.0 does not take Subgroup.
Words barrierWith(Scope scope) {
  const std::string text = R"(OpCapability Shader
OpMemoryModel Logical GLSL450
OpEntryPoint GLCompute %main "main"
OpExecutionMode %main LocalSize 1 1 1
%void = OpTypeVoid
%fn = OpTypeFunction %void
%u32 = OpTypeInt 32 0
%scope = OpConstant %u32 SCOPE
%semantics = OpConstant %u32 72
%main = OpFunction %void None %fn
%entry = OpLabel
OpMemoryBarrier %scope %semantics
OpReturn
OpFunctionEnd)";
  return assembleText(replaced(text, "SCOPE", std::to_string(Literal(scope).word)), "spv1.0");
}

template <Scope kScope>
bool setScope(Function& function, PassContext& /*context*/) {
  function.entry()->firstOperation()->setOperand(0, u32Constant(function.module(), Literal(kScope).word));
  return true;
}

Outcome runPass(FunctionPass function, const Words& input, std::string_view flags = "") {
  Settings settings = parseFlags(splitFlags(flags));
  const Pass pass{"--test", "", function};
  settings.steps = {Step{&pass}};
  settings.timePasses = true;
  return optimizeModule(input, settings);
}

TEST_CASE("a module that is valid for some Vulkan is not written invalid for it", "[validation]") {
  const auto isOurFault = hasText("internal error: the module is invalid after");
  CHECK_THROWS_WITH(runPass(setScope<Scope::CrossDevice>, barrierWith(Scope::Device)), isOurFault);
  CHECK_THROWS_WITH(runPass(setScope<Scope::Subgroup>, barrierWith(Scope::Device)), isOurFault);
  CHECK_THROWS_WITH(runPass(setScope<Scope::CrossDevice>, barrierWith(Scope::Subgroup)), isOurFault);
  CHECK_THROWS_WITH(
      runPass(setScope<Scope::Subgroup>, barrierWith(Scope::Device), "--validate-after-all --skip-validation"),
      isOurFault);
}

TEST_CASE("under the alias too, a module with scalar layout stays valid for Vulkan", "[validation]") {
  const Words packed = compileGlsl(R"(#version 450
#extension GL_EXT_scalar_block_layout : require
layout(binding = 0, scalar) buffer Data { float first; vec4 data; };
void main() { memoryBarrier(); data.x = first; })");
  const Pass pass{"--test", "", setScope<Scope::CrossDevice>};
  const Settings settings{.steps = std::vector{Step{&pass}}, .allowsAnyBlockLayout = false};
  const bool isLayoutRefused = !faultOf(packed, "spv1.6").empty();
  CHECK_THROWS_WITH(optimizeModule(packed, settings), hasText(isLayoutRefused ? "layout rules" : "Memory Scope"));
}

TEST_CASE("an output may break the rules of Vulkan that its input breaks", "[validation]") {
  CHECK_NOTHROW(runPass(setScope<Scope::Subgroup>, barrierWith(Scope::Subgroup)));
  CHECK_NOTHROW(runPass(setScope<Scope::Subgroup>, barrierWith(Scope::CrossDevice)));
  CHECK_NOTHROW(runPass(setScope<Scope::CrossDevice>, barrierWith(Scope::CrossDevice), "--validate-input"));
}

TEST_CASE("a target environment takes the place of the default rules", "[validation]") {
  CHECK_NOTHROW(runPass(setScope<Scope::CrossDevice>, barrierWith(Scope::Device), "--target-env=spv1.6"));
  CHECK_NOTHROW(runPass(setScope<Scope::Subgroup>, barrierWith(Scope::Device), "--target-env=vulkan1.1"));
  CHECK_THROWS_WITH(optimized(barrierWith(Scope::Subgroup), "--target-env=vulkan1.0"), !hasText("internal error"));
}

TEST_CASE("an output that is valid for Vulkan is validated once, whatever its input was", "[validation]") {
  for (const Scope scope : {Scope::Workgroup, Scope::CrossDevice}) {
    const Outcome outcome = runPass(setScope<Scope::Device>, barrierWith(scope));
    const auto validation = std::ranges::find(outcome.times, "validate", &PassTime::pass);
    REQUIRE(validation != outcome.times.end());
    CHECK(validation->runs == 1);
  }
}

TEST_CASE_METHOD(SampleSandbox, "any block layout is taken by default, but not under the alias", "[validation][cli]") {
  const Words packed = compileGlsl(R"(#version 450
#extension GL_EXT_scalar_block_layout : require
#extension GL_EXT_buffer_reference : require
layout(buffer_reference, scalar) buffer Points { vec3 at[]; };
layout(binding = 0, scalar) uniform Scene { Points points; float weights[4]; };
layout(binding = 1, scalar) buffer Data { float first; vec4 data; };
void main() { data.xyz = points.at[1] * weights[1]; })");
  write("packed.spv", asBytes(packed));
  CHECK(optimize(packed).error.empty());
  succeed("spv-opt packed.spv -o out.spv --validate-input --flatten-decorations -O");
  fail("spv-opt packed.spv -o out.spv --target-env=vulkan1.2", "layout rules");

  // Versions of SPIRV-Tools differ in which layouts they check under the universal rules.
  if (!faultOf(packed, "spv1.6").empty()) fail("spirv-opt -O packed.spv -o out.spv", "layout rules");
  succeed("spirv-opt -O packed.spv -o out.spv --scalar-block-layout");
}

// The limit on time only keeps a hang from lasting.
TEST_CASE_METHOD(SampleSandbox, "the default rules spare the validator a module that it hangs on",
                 "[validation][cli]") {
  write("heap.spvasm", R"(OpCapability Shader
OpCapability PhysicalStorageBufferAddresses
OpCapability DescriptorHeapEXT
OpExtension "SPV_EXT_descriptor_heap"
OpMemoryModel PhysicalStorageBuffer64 GLSL450
OpEntryPoint GLCompute %main "main" %address
OpExecutionMode %main LocalSize 1 1 1
OpDecorate %address AliasedPointer
%void = OpTypeVoid
%fn = OpTypeFunction %void
%u32 = OpTypeInt 32 0
%p_word = OpTypePointer PhysicalStorageBuffer %u32
%p_address = OpTypePointer Private %p_word
%address = OpVariable %p_address Private
%main = OpFunction %void None %fn
%entry = OpLabel
%pointer = OpLoad %p_word %address
%word = OpLoad %u32 %pointer Aligned 4
OpReturn
OpFunctionEnd)");
  const bool knowsHeaps = run("spv-opt -O0 heap.spvasm --target-env=spv1.6 -o out.spv").status == 0;
  CHECK((run("ulimit -t 10; spv-opt -O0 heap.spvasm -o out.spv").status == 0) == knowsHeaps);
}

TEST_CASE("specialization values that make a module invalid are not our fault", "[validation]") {
  const Words words = compileGlsl(R"(#version 450
layout(constant_id = 0) const int count = 2;
layout(binding = 0) buffer Data { float data[count]; float next; };
void main() { data[1] = next; })");
  for (const std::string flags : {"0:9 --freeze-spec-const -O", "0:9 -O --freeze-spec-const --validate-after-all"}) {
    INFO(flags);
    CHECK_THROWS_WITH(optimized(words, "--target-env=vulkan1.2 --set-spec-const-default-value " + flags),
                      hasText("the values of the specialization constants") && !hasText("internal error"));
  }
  CHECK_NOTHROW(optimized(words, "--set-spec-const-default-value 0:1 --freeze-spec-const"));
}

/// The sample with thousands of products of one kind, each on a line of its own, and then `last`.
std::string longSample(const std::string& last) {
  std::string code;
  for (int i = 0; i < 3000; ++i) {
    code += "OpLine %file " + std::to_string(i) + " 0\n%product" + std::to_string(i) + " = OpFMul %float %y %y\n";
  }
  const std::string withFile = replaced(kSample, "OpName", "%file = OpString \"long\"\nOpName");
  return replaced(withFile, "OpReturn", code + last + "\nOpReturn");
}

TEST_CASE("the excerpt of a large module is small, and has its fault on the right line", "[validation]") {
  const Words words = assembleText(longSample("%bad = OpIMul %float %product77 %y\nOpStore %out %bad"));
  const Words excerpt = excerptOf(words).value();
  CHECK(countLines(excerpt, "OpFMul") == 2);
  REQUIRE_THAT(faultOf(words), hasText("line 6025: "));
  CHECK_THROWS_WITH(optimized(words), faultOf(words));
}

TEST_CASE("the excerpt tells scopes apart", "[validation]") {
  const std::string constants = "%u32 = OpTypeInt 32 0 %device = OpConstant %u32 1 %bad = OpConstant %u32 99 ";
  const std::string barriers = "OpMemoryBarrier %device %semantics OpMemoryBarrier %bad %semantics";
  const Words words =
      assembleText(replaced(longSample(barriers), "%p_in =", constants + "%semantics = OpConstant %u32 72 %p_in ="));
  CHECK_THAT(faultOf(excerptOf(words).value()), hasText("Invalid scope value"));
}

TEST_CASE("a fault that the excerpt lacks is still found", "[validation]") {
  const Words words = assembleText(replaced(longSample(""), "%void =", "OpDecorate %product77 Block %void ="));
  REQUIRE(faultOf(excerptOf(words).value()).empty());
  CHECK_THROWS_WITH(optimized(words, "-O0"), faultOf(words, "spv1.6"));
}

TEST_CASE("a large module that fails our check of dominance is refused with our message", "[validation]") {
  const Words words = assembleText(longSample(
      "OpBranch %end %dead = OpLabel %z = OpFMul %float %y %y OpBranch %end %end = OpLabel OpStore %out %z"));
  CHECK_THROWS_WITH(optimized(words), hasText("malformed module") && hasText("does not dominate"));
}

TEST_CASE("the excerpt of a valid module is valid", "[validation]") {
  size_t validCount = 0;
  for (const std::string& name : shaderNames()) {
    INFO(name);
    const ShaderCase shader = loadShader(name);
    if (!faultOf(shader.input, shader.environment, shader.commonFlags).empty()) continue;
    ++validCount;
    CHECK(faultOf(excerptOf(shader.input).value(), shader.environment, shader.commonFlags).empty());
  }
  CHECK(validCount > 100);
}

TEST_CASE_METHOD(SampleSandbox, "a module that is newer than the grammar can be passed through", "[validation][cli]") {
  const Words known =
      assembleText(replaced(kSample, "OpMemoryModel", "%glsl = OpExtInstImport \"GLSL.std.450\" OpMemoryModel"));
  const auto withCode = [&](const Words& instruction) {
    Words words = known;
    words.insert(words.end() - 2, instruction.begin(), instruction.end());
    return words;
  };
  const auto start = [](uint32_t wordCount, Op op) { return wordCount << 16 | Literal(op).word; };
  // The assembler numbers the ids in the order in which they are first named.
  constexpr uint32_t kGlsl = 1, kIn = 3, kOut = 4, kFloat = 7, kNew = 99;
  Words newerVersion = known;
  newerVersion[1] = spirvVersion(1, 7);
  Words newerInstruction = withCode({start(6, Op::ExtInst), kFloat, kNew, kGlsl, 999, kIn});
  newerInstruction[3] = kNew + 1;
  const std::pair<Words, std::string> cases[] = {
      {newerVersion, "unknown SPIR-V version 1.7"},
      {newerInstruction, "unknown instruction 999 of GLSL.std.450"},
      {withCode({start(1, Op{65000})}), "unknown opcode 65000"},
      {assembleText("!0x00020011 !54321\n" + kSample), "unknown Capability 54321"},
      {withCode({start(4, Op::CopyMemory), kOut, kIn, 1 << 30}), "unknown MemoryAccess bit 1073741824"},
  };
  for (const auto& [words, word] : cases) {
    INFO(word);
    write("newer.spv", asBytes(words));
    const std::string cause = word + ": the module may be newer than SPIRV-Tools " + spvSoftwareVersionString();
    for (const std::string flags : {"", "--skip-validation", "--validate-input"}) {
      CHECK_THAT(optimize(words, {.flags = splitFlags(flags)}).error,
                 hasText(cause) && hasText("--pass-through-newer") && !hasText("malformed"));
    }
    const CommandResult result = succeed("spv-opt --pass-through-newer newer.spv -o -");
    CHECK(result.out == read("newer.spv"));
    CHECK_THAT(result.err, hasText("warning: ") && hasText(cause));
  }

  Words newerSet = known;
  *std::ranges::find(newerSet, 0x3035342EU) = 0x3939392EU;  // The name ends in ".999" in place of ".450".
  CHECK_THAT(optimize(newerSet).error, hasText("unknown instruction set GLSL.std.999"));

  CHECK(succeed("spv-opt --pass-through-newer in.spv -o -").out == optimizedSample());
  fail("spv-opt --pass-through-newer invalid.spv -o out.spv", "line 22: ");
  write("cut.spv", asBytes(newerVersion).substr(0, 120));
  fail("spv-opt --pass-through-newer cut.spv -o out.spv", "cut off");
}

}  // namespace
}  // namespace spvopt::test
