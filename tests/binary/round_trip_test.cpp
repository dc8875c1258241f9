#include "binary/reader.hpp"
#include "binary/writer.hpp"
#include "driver/words.hpp"
#include "support/catch.hpp"
#include "support/modules.hpp"

namespace spvopt::test {
namespace {

constexpr std::string_view kUniversal = "spv1.5";

// Literals that could be taken for ids stand wherever the grammar allows both.
constexpr std::string_view kShader = R"(
OpCapability Shader
OpCapability Int64
OpCapability Float64
OpCapability PhysicalStorageBufferAddresses
OpCapability VulkanMemoryModel
%glsl = OpExtInstImport "GLSL.std.450"
OpMemoryModel PhysicalStorageBuffer64 Vulkan
OpEntryPoint GLCompute %main "four" %head
OpExecutionModeId %main LocalSizeId %one %one %one
%file = OpString "a.comp"
OpSource GLSL 450 %file "text"
OpName %main "main"
OpMemberName %Node 1 "next"
OpModuleProcessed "twice"
OpDecorate %first Offset 0
%first = OpDecorationGroup
OpGroupMemberDecorate %first %Node 0 %Head 0
OpDecorate %relaxed RelaxedPrecision
%relaxed = OpDecorationGroup
OpGroupDecorate %relaxed %small %smaller
OpMemberDecorate %Node 1 Offset 8
OpDecorate %Head Block
OpDecorate %size SpecId 3
OpDecorateString %head UserSemantic "list"
%void = OpTypeVoid
%u32 = OpTypeInt 32 0
%u64 = OpTypeInt 64 0
%f64 = OpTypeFloat 64
%uvec2 = OpTypeVector %u32 2
OpTypeForwardPointer %p_Node PhysicalStorageBuffer
%Node = OpTypeStruct %u64 %p_Node
%p_Node = OpTypePointer PhysicalStorageBuffer %Node
%p_u64 = OpTypePointer PhysicalStorageBuffer %u64
%Head = OpTypeStruct %p_Node
%p_Head = OpTypePointer PushConstant %Head
%p_link = OpTypePointer PushConstant %p_Node
%head = OpVariable %p_Head PushConstant
%zero = OpConstant %u32 0
%one = OpConstant %u32 1
%also_one = OpConstant %u32 1
%workgroup = OpConstant %u32 2
%half = OpConstant %f64 0.5
%size = OpSpecConstant %u32 7
%pair = OpSpecConstantComposite %uvec2 %size %also_one
%swapped = OpSpecConstantOp %uvec2 VectorShuffle %pair %pair 1 2
%picked = OpSpecConstantOp %u32 CompositeExtract %swapped 1
%fn = OpTypeFunction %void
%main = OpFunction %void None %fn
%entry = OpLabel
OpLine %file 3 4
%link = OpAccessChain %p_link %head %zero
%node = OpLoad %p_Node %link
OpNoLine
%field = OpAccessChain %p_u64 %node %zero
%key = OpLoad %u64 %field Aligned|MakePointerVisible|NonPrivatePointer 8 %workgroup
%small = OpExtInst %u32 %glsl UMin %picked %one
%smaller = OpIMul %u32 %small %picked
OpSelectionMerge %end DontFlatten
OpSwitch %key %end 4294967298 %loop 2 %end
%loop = OpLabel
%wide = OpUConvert %u64 %smaller
OpStore %field %wide Aligned 8
OpBranch %end
%end = OpLabel
OpReturn
OpFunctionEnd
)";

// Unstructured and irreducible, with an imported function and literals among extended operands.
constexpr std::string_view kKernel = R"(
OpCapability Addresses
OpCapability Kernel
OpCapability Linkage
%cl = OpExtInstImport "OpenCL.std"
OpMemoryModel Physical32 OpenCL
OpEntryPoint Kernel %main "main"
OpDecorate %imported LinkageAttributes "imported" Import
%void = OpTypeVoid
%bool = OpTypeBool
%u32 = OpTypeInt 32 0
%uvec2 = OpTypeVector %u32 2
%p_global = OpTypePointer CrossWorkgroup %u32
%p_local = OpTypePointer Function %u32
%one = OpConstant %u32 1
%fn = OpTypeFunction %void %p_global
%imported = OpFunction %void None %fn
%unnamed = OpFunctionParameter %p_global
OpFunctionEnd
%main = OpFunction %void None %fn
%data = OpFunctionParameter %p_global
%entry = OpLabel
%count = OpVariable %p_local Function
%two = OpExtInst %uvec2 %cl vloadn %one %data 2
%start = OpCompositeExtract %u32 %two 1
OpStore %count %start
%odd = OpIEqual %bool %start %one
OpBranchConditional %odd %left %right 3 1
%left = OpLabel
%old = OpLoad %u32 %count
%new = OpISub %u32 %old %one
OpStore %count %new
OpBranch %right
%right = OpLabel
%now = OpLoad %u32 %count
%more = OpUGreaterThan %bool %now %one
OpBranchConditional %more %left %end
%end = OpLabel
OpStore %data %now
%call = OpFunctionCall %void %imported %data
OpReturn
OpFunctionEnd
)";

/// The place of the first instruction with this opcode.
size_t find(const Words& words, Op op) {
  size_t at = 5;
  while (static_cast<Op>(words.at(at) & 0xFFFF) != op) at += words[at] >> 16;
  return at;
}

TEST_CASE("reading and writing changes no word, in either byte order", "[binary]") {
  const Words words = assembleText(GENERATE(as<std::string_view>(), kShader, kKernel), kUniversal);
  REQUIRE(faultOf(words, kUniversal).empty());
  CHECK(writeModule(*readModule(words)) == words);
  Words swapped = words;
  swapByteOrder(swapped);
  CHECK(writeModule(*readModule(swapped)) == words);
}

TEST_CASE("renumbering touches every id and no literal", "[binary]") {
  const Words shader = optimized(assembleText(kShader, kUniversal), "--compact-ids");
  CHECK(countLines(shader, "OpSwitch %\\w+ %\\w+ 4294967298 %\\w+ 2 %") == 1);
  CHECK(countLines(shader, "Aligned\\|MakePointerVisible\\|NonPrivatePointer 8 %uint_2") == 1);
  CHECK(countLines(shader, "VectorShuffle %\\w+ %\\w+ 1 2") == 1);
  CHECK(countLines(optimized(assembleText(kKernel, kUniversal), "--compact-ids"), "vloadn %uint_1 %\\w+ 2") == 1);
}

TEST_CASE("passes keep what decoration groups said", "[binary]") {
  const Words output = optimized(assembleText(kShader, kUniversal));
  CHECK(countLines(output, "Group") == 0);
  CHECK(countLines(output, "OpMemberDecorate .* 0 Offset 0") == 2);
  CHECK(countLines(output, "RelaxedPrecision") == 2);
}

TEST_CASE("a kernel's irreducible loop gets a phi at each entry", "[binary]") {
  const Words output = optimized(assembleText(kKernel, kUniversal));
  CHECK(countLines(output, "OpVariable") == 0);
  CHECK(countLines(output, "OpPhi") == 2);
  CHECK(countLines(output, "OpFunctionCall") == 1);
}

TEST_CASE("the reader names what is wrong", "[binary]") {
  Words words = assembleText(kShader, kUniversal);
  const auto failsWith = [&](size_t at, uint32_t word, const std::string& text) {
    Words changed = words;
    changed[at] = word;
    CHECK_THROWS_WITH(readModule(changed), hasText(text));
  };
  failsWith(1, 0x00010700, "version 1.7");
  failsWith(3, 4, "outside the bound of 4");
  failsWith(find(words, Op::Return), 0x0001FFF0, "unknown opcode 65520");
  failsWith(find(words, Op::Capability) + 1, 54321, "unknown Capability 54321");
  failsWith(find(words, Op::Store) + 3, 0x80000000, "unknown MemoryAccess bit 2147483648");
  failsWith(find(words, Op::ExtInst) + 4, 999, "unknown instruction 999 of GLSL.std.450");
  failsWith(find(words, Op::IMul) + 3, words[3] + 9, "never defined");
  failsWith(find(words, Op::IMul) + 3, words[find(words, Op::IMul) + 2], "before its definition");
  failsWith(find(words, Op::Branch) + 1, words[find(words, Op::IMul) + 2], "is used as a block");
  failsWith(find(words, Op::Return), 0x00010000, "has no terminator");
}

TEST_CASE("a bound of four billion costs nothing", "[binary]") {
  Words words = assembleText(kKernel, kUniversal);
  words[3] = 0xFFFFFFFF;
  CHECK(writeModule(*readModule(words)) == words);
  CHECK(optimized(words, "--mem2reg")[3] < 100);
}

}  // namespace
}  // namespace spvopt::test
