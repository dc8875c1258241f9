// Input that is not valid until it is optimized, as rust-gpu and HLSL front ends make it.

#include "support/catch.hpp"
#include "support/execution.hpp"

namespace spvopt::test {
namespace {

constexpr std::string_view kHead = R"(
OpCapability Shader
OpMemoryModel Logical GLSL450
OpEntryPoint GLCompute %main "main" %out %texture
OpExecutionMode %main LocalSize 1 1 1
%file = OpString "lib.rs"
OpDecorate %words ArrayStride 4
OpDecorate %Buffer Block
OpMemberDecorate %Buffer 0 Offset 0
OpDecorate %out DescriptorSet 0
OpDecorate %out Binding 0
OpDecorate %texture DescriptorSet 0
OpDecorate %texture Binding 4
%void = OpTypeVoid
%bool = OpTypeBool
%u32 = OpTypeInt 32 0
%uvec2 = OpTypeVector %u32 2
%uvec4 = OpTypeVector %u32 4
%image = OpTypeImage %u32 2D 0 0 0 1 Unknown
%words = OpTypeRuntimeArray %u32
%Buffer = OpTypeStruct %words
%p_Buffer = OpTypePointer StorageBuffer %Buffer
%p_word = OpTypePointer StorageBuffer %u32
%p_image = OpTypePointer UniformConstant %image
%p_u32 = OpTypePointer Function %u32
%fn = OpTypeFunction %void
%k0 = OpConstant %u32 0
%k1 = OpConstant %u32 1
%k7 = OpConstant %u32 7
%origin = OpConstantNull %uvec2
%out = OpVariable %p_Buffer StorageBuffer
%texture = OpVariable %p_image UniformConstant
)";

Words moduleOf(std::string_view rest) { return assembleText(std::string(kHead) + std::string(rest)); }

uint32_t firstResult(const Words& module) { return resultOf(module, "buffer=0=2xu32=5,5", 0).values<uint32_t>()[0]; }

TEST_CASE("locals that hold pointers to locals are promoted, and then those locals", "[legalize]") {
  const Words input = moduleOf(R"(
%Slice = OpTypeStruct %p_u32 %p_word
%p_Slice = OpTypePointer Function %Slice
%pp_Slice = OpTypePointer Function %p_Slice
%main = OpFunction %void None %fn
%entry = OpLabel
%value = OpVariable %p_u32 Function %k1
%slice = OpVariable %p_Slice Function
%reference = OpVariable %pp_Slice Function
%word = OpAccessChain %p_word %out %k0 %k0
%both = OpCompositeConstruct %Slice %value %word
OpStore %slice %both
OpStore %reference %slice
%again = OpLoad %p_Slice %reference
%loaded = OpLoad %Slice %again
%local = OpCompositeExtract %p_u32 %loaded 0
%target = OpCompositeExtract %p_word %loaded 1
OpStore %local %k7
OpCopyMemory %target %value
OpReturn
OpFunctionEnd)");
  REQUIRE_FALSE(faultOf(input).empty());
  const Words output = optimized(input, GENERATE("--mem2reg", "-O"));
  CHECK(faultOf(output).empty());
  CHECK(countLines(output, "OpVariable .* Function") == 0);
  CHECK(firstResult(output) == 7);
}

TEST_CASE("a local that would need a phi of pointers is reported as the input's fault", "[legalize]") {
  const Words input = moduleOf(R"(
%pp_word = OpTypePointer Function %p_word
%main = OpFunction %void None %fn
%entry = OpLabel
%chosen = OpVariable %pp_word Function
%first = OpAccessChain %p_word %out %k0 %k0
%second = OpAccessChain %p_word %out %k0 %k1
%old = OpLoad %u32 %first
%some = OpINotEqual %bool %old %k0
OpStore %chosen %first
OpSelectionMerge %join None
OpBranchConditional %some %then %join
%then = OpLabel
OpStore %chosen %second
OpBranch %join
%join = OpLabel
%target = OpLoad %p_word %chosen
OpStore %target %k7
OpReturn
OpFunctionEnd)");
  CHECK_THROWS_WITH(optimized(input, "--mem2reg"), hasText("pointer") && !hasText("internal error"));
}

TEST_CASE("a struct that holds an image is returned from a branching callee, through a local", "[legalize]") {
  const Words input = moduleOf(R"(
%View = OpTypeStruct %image %u32
%p_View = OpTypePointer Function %View
%makes_view = OpTypeFunction %View %u32
%make = OpFunction %View None %makes_view
%level = OpFunctionParameter %u32
%start = OpLabel
%handle = OpLoad %image %texture
%odd = OpINotEqual %bool %level %k0
OpSelectionMerge %late None
OpBranchConditional %odd %early %late
%early = OpLabel
%one = OpCompositeConstruct %View %handle %k1
OpReturnValue %one
%late = OpLabel
%seven = OpCompositeConstruct %View %handle %k7
OpReturnValue %seven
OpFunctionEnd
%main = OpFunction %void None %fn
%entry = OpLabel
%view = OpVariable %p_View Function
%word = OpAccessChain %p_word %out %k0 %k0
%old = OpLoad %u32 %word
%made = OpFunctionCall %View %make %old
OpStore %view %made
%loaded = OpLoad %View %view
%source = OpCompositeExtract %image %loaded 0
%bias = OpCompositeExtract %u32 %loaded 1
%texel = OpImageFetch %uvec4 %source %origin Lod %k0
%red = OpCompositeExtract %u32 %texel 0
%sum = OpIAdd %u32 %red %bias
OpStore %word %sum
OpReturn
OpFunctionEnd)");
  const Words output = optimized(input);
  CHECK(faultOf(output).empty());
  CHECK(countLines(output, "OpFunctionCall|OpVariable .* Function|OpCompositeConstruct") == 0);
  CHECK(countLines(output, "OpSelect %uint %\\w+ %uint_1 %uint_7") == 1);
}

TEST_CASE("a call that is not valid is inlined for size too, and against DontInline", "[legalize]") {
  const Words input = moduleOf(R"(
%takes_word = OpTypeFunction %void %p_word
%scale = OpFunction %void DontInline %takes_word
%pointer = OpFunctionParameter %p_word
%start = OpLabel
%old = OpLoad %u32 %pointer
%new = OpIMul %u32 %old %k7
OpStore %pointer %new
OpReturn
OpFunctionEnd
%main = OpFunction %void None %fn
%entry = OpLabel
%word = OpAccessChain %p_word %out %k0 %k0
%once = OpFunctionCall %void %scale %word
%twice = OpFunctionCall %void %scale %word
OpReturn
OpFunctionEnd)");
  REQUIRE_FALSE(faultOf(input).empty());
  CHECK(firstResult(optimized(input, GENERATE("-O", "-Os"))) == 5 * 7 * 7);
}

TEST_CASE("a line marker between a merge instruction and its branch moves before both", "[legalize]") {
  const Words input = moduleOf(R"(
%main = OpFunction %void None %fn
%entry = OpLabel
%word = OpAccessChain %p_word %out %k0 %k0
%old = OpLoad %u32 %word
%some = OpINotEqual %bool %old %k0
OpSelectionMerge %join None
OpLine %file 12 5
OpBranchConditional %some %then %join
%then = OpLabel
OpStore %word %k7
OpBranch %join
%join = OpLabel
OpReturn
OpFunctionEnd)");
  const Words output = optimized(input, GENERATE("-O0", "-O"));
  CHECK(countLines(output, "OpLine %\\w+ 12 5") == 1);
  CHECK(firstResult(output) == 7);
}

/// Copies a %Part from the buffer to a variable of class `storage` and back. `types` declares it, from %Row if need be.
Words copyThrough(const std::string& storage, const std::string& environment, const std::string& decorations = "",
                  const std::string& types = "%Part = OpTypeStruct %Row\n") {
  const bool listsAllVariables = environment != "vulkan1.1";
  std::string text = "OpCapability Shader\nOpMemoryModel Logical GLSL450\nOpEntryPoint GLCompute %main \"main\"";
  text += listsAllVariables ? " %buffer %own\n" : "\n";
  text += "OpExecutionMode %main LocalSize 1 1 1\n" + decorations + R"(
OpDecorate %Row ArrayStride 4
OpMemberDecorate %Part 0 Offset 0
OpDecorate %Data Block
OpMemberDecorate %Data 0 Offset 0
OpDecorate %buffer DescriptorSet 0
OpDecorate %buffer Binding 0
%void = OpTypeVoid
%fn = OpTypeFunction %void
%u32 = OpTypeInt 32 0
%k0 = OpConstant %u32 0
%k2 = OpConstant %u32 2
%Row = OpTypeArray %u32 %k2
)";
  text += types + "%p_own = OpTypePointer " + storage + " %Part\n%own = OpVariable %p_own " + storage + R"(
%Data = OpTypeStruct %Part
%p_Data = OpTypePointer StorageBuffer %Data
%p_Part = OpTypePointer StorageBuffer %Part
%buffer = OpVariable %p_Data StorageBuffer
%main = OpFunction %void None %fn
%entry = OpLabel
%place = OpAccessChain %p_Part %buffer %k0
OpCopyMemory %own %place
OpCopyMemory %place %own
OpReturn
OpFunctionEnd)";
  return assembleText(text, environment);
}

TEST_CASE("a layout is taken off only where the version forbids it", "[legalize]") {
  const std::string storage = GENERATE("Private", "Workgroup");
  const std::string environment = GENERATE("vulkan1.1", "vulkan1.1spv1.4", "vulkan1.2", "vulkan1.3");
  CAPTURE(storage, environment);
  const Words input = copyThrough(storage, environment);
  const Words output = optimized(input, "--legalize-vulkan");
  CHECK(faultOf(output, environment).empty());
  CHECK((output == input) == (storage == "Private" && environment.starts_with("vulkan1.1")));
  CHECK(optimized(output, "--legalize-vulkan") == output);
}

TEST_CASE("structs that double with each declaration are not copied member by member", "[legalize]") {
  constexpr int kLevels = 16;
  std::string decorations;
  std::string types = "%S0 = OpTypeStruct %Row\n";
  for (int level = 0; level < kLevels; ++level) {
    const std::string inner = " %S" + std::to_string(level);
    const std::string outer = "%S" + std::to_string(level + 1);
    decorations += "OpMemberDecorate" + inner + " 0 Offset 0\n";
    decorations += "OpMemberDecorate " + outer + " 1 Offset " + std::to_string(8 << level) + "\n";
    types.append(outer).append(" = OpTypeStruct").append(inner).append(inner).append("\n");
  }
  decorations += "OpMemberDecorate %S16 0 Offset 0\n";
  const Words input = copyThrough("Private", "vulkan1.2", decorations, types + "%Part = OpTypeStruct %S16\n");
  const Words output = optimized(input, "--legalize-vulkan");
  CHECK(countLines(output, "OpCopyLogical") == 2);
  CHECK(output.size() < 2 * input.size());
}

}  // namespace
}  // namespace spvopt::test
