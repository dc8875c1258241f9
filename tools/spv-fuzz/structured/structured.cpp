// Programs in SPIR-V assembly, for the control flow that the structured rules allow and that glslang never writes.

#include "spv-fuzz/family.hpp"
#include "spv-fuzz/structured/body.hpp"
#include "spv-fuzz/structured/flow.hpp"

namespace spvopt::fuzz {
namespace {

constexpr uint32_t kInvocations = 16;
constexpr uint32_t kRowWords = 4;

constexpr std::string_view kDeclarations = R"(
OpExecutionMode %main LocalSize 16 1 1
OpDecorate %invocation BuiltIn LocalInvocationIndex
OpDecorate %BufferRow ArrayStride 4
OpDecorate %Rows ArrayStride 16
OpDecorate %Buffer Block
OpMemberDecorate %Buffer 0 Offset 0
OpDecorate %buffer DescriptorSet 0
OpDecorate %buffer Binding 0
%void = OpTypeVoid
%bool = OpTypeBool
%u32 = OpTypeInt 32 0
%true = OpConstantTrue %bool
%false = OpConstantFalse %bool
%c27 = OpConstant %u32 27
%prime = OpConstant %u32 2654435761
)";

constexpr std::string_view kTypes = R"(%Option = OpTypeStruct %u32 %u32
%Range = OpTypeStruct %u32 %u32 %bool
%Row = OpTypeArray %u32 %c4
%BufferRow = OpTypeArray %u32 %c4
%Rows = OpTypeRuntimeArray %BufferRow
%Buffer = OpTypeStruct %Rows
%u32_local = OpTypePointer Function %u32
%bool_local = OpTypePointer Function %bool
%Option_local = OpTypePointer Function %Option
%Range_local = OpTypePointer Function %Range
%Row_local = OpTypePointer Function %Row
%u32_input = OpTypePointer Input %u32
%u32_private = OpTypePointer Private %u32
%u32_buffer = OpTypePointer StorageBuffer %u32
%Buffer_buffer = OpTypePointer StorageBuffer %Buffer
%void_function = OpTypeFunction %void
%u32_function = OpTypeFunction %u32 %u32 %u32_local
%Option_function = OpTypeFunction %Option %u32 %u32_local
%nothing = OpUndef %Option
%none = OpConstantNull %Option
%some = OpConstantComposite %Option %c1 %c7
%zeros = OpConstantNull %Row
%invocation = OpVariable %u32_input Input
%trace = OpVariable %u32_private Private
%buffer = OpVariable %Buffer_buffer StorageBuffer
)";

constexpr std::string_view kMainStart = R"(%main = OpFunction %void None %void_function
%entry = OpLabel
 %inout = OpVariable %u32_local Function %c3
 %row = OpLoad %u32 %invocation
 %first = OpAccessChain %u32_buffer %buffer %c0 %row %c0
 %second = OpAccessChain %u32_buffer %buffer %c0 %row %c1
 %seed = OpLoad %u32 %first
 %argument = OpLoad %u32 %second
 OpStore %trace %seed
 %result = OpFunctionCall %u32 )";

constexpr std::string_view kMainEnd = R"( %argument %inout
 %traced = OpLoad %u32 %trace
 %passed = OpLoad %u32 %inout
 %stored = OpLoad %u32 %first
 %sum1 = OpIAdd %u32 %result %traced
 %sum2 = OpBitwiseXor %u32 %sum1 %passed
 %sum3 = OpIAdd %u32 %sum2 %stored
 OpStore %first %sum3
 OpReturn
OpFunctionEnd
)";

}  // namespace

Program generateStructured(Random& random) {
  Program program;
  const bool isRecent = random.percent(50);
  program.assembleFor = isRecent ? "vulkan1.3" : "vulkan1.1";
  std::string& text = program.source;
  text = "OpCapability Shader\nOpMemoryModel Logical GLSL450\nOpEntryPoint GLCompute %main \"main\" %invocation";
  text.append(isRecent ? " %trace %buffer" : "").append(kDeclarations);
  for (uint32_t i = 0; i < Body::kConstants; ++i)
    text.append(Body::constant(i)).append(" = OpConstant %u32 ").append(std::to_string(i)) += '\n';
  text += kTypes;
  const uint32_t last = random.percent(50) ? 0 : 2;
  for (uint32_t i = 0; i <= last; ++i) text += writeFunction(random, i, isRecent);
  text.append(kMainStart).append("%f").append(std::to_string(last)).append(kMainEnd);
  program.buffers[0] = random.words(size_t{kInvocations} * kRowWords);
  return program;
}

}  // namespace spvopt::fuzz
