#include "driver/sample.hpp"
#include "spvopt/spvopt.h"
#include "spvopt/spvopt.hpp"
#include "support/execution.hpp"

namespace spvopt::test {
namespace {

using Names = std::vector<std::string>;

/// Two kernels that share a helper and a buffer, and two stages that share a name.
const std::string kKernels = R"(OpCapability Shader
OpCapability Float64
OpCapability GroupNonUniformVote
OpCapability DemoteToHelperInvocationEXT
OpExtension "SPV_EXT_demote_to_helper_invocation"
OpMemoryModel Logical GLSL450
OpEntryPoint GLCompute %twice "ops::twice" %shared
OpEntryPoint GLCompute %wide "ops::wide" %shared %own
OpEntryPoint Vertex %vertex "main" %position
OpEntryPoint Fragment %fragment "main"
OpExecutionMode %twice LocalSize 1 1 1
OpExecutionMode %wide LocalSize 2 1 1
OpExecutionMode %fragment OriginUpperLeft
%twice_file = OpString "twice.rs"
%wide_file = OpString "wide.rs"
OpSource Unknown 0 %wide_file "the text of wide"
OpName %own "own"
OpName %helper "helper"
OpDecorate %Block Block
OpMemberDecorate %Block 0 Offset 0
OpDecorate %shared DescriptorSet 0
OpDecorate %shared Binding 0
OpDecorate %own DescriptorSet 0
OpDecorate %own Binding 1
OpDecorate %position BuiltIn Position
%void = OpTypeVoid
%bool = OpTypeBool
%uint = OpTypeInt 32 0
%float = OpTypeFloat 32
%double = OpTypeFloat 64
%vec4 = OpTypeVector %float 4
%fn = OpTypeFunction %void
%fn_uint = OpTypeFunction %uint
%Block = OpTypeStruct %uint
%p_block = OpTypePointer StorageBuffer %Block
%p_uint = OpTypePointer StorageBuffer %uint
%p_out = OpTypePointer Output %vec4
%zero = OpConstant %uint 0
%subgroup = OpConstant %uint 3
%true = OpConstantTrue %bool
%origin = OpConstantNull %vec4
%shared = OpVariable %p_block StorageBuffer
%own = OpVariable %p_block StorageBuffer
%position = OpVariable %p_out Output
%helper = OpFunction %uint None %fn_uint
%h0 = OpLabel
%h1 = OpAccessChain %p_uint %shared %zero
%h2 = OpLoad %uint %h1
OpReturnValue %h2
OpFunctionEnd
%twice = OpFunction %void None %fn
%t0 = OpLabel
OpLine %twice_file 1 1
%t1 = OpFunctionCall %uint %helper
%t2 = OpIAdd %uint %t1 %t1
%t3 = OpAccessChain %p_uint %shared %zero
OpStore %t3 %t2
OpReturn
OpFunctionEnd
%wide = OpFunction %void None %fn
%w0 = OpLabel
OpLine %wide_file 1 1
%w1 = OpFunctionCall %uint %helper
%w2 = OpConvertUToF %double %w1
%w3 = OpConvertFToU %uint %w2
%w4 = OpGroupNonUniformAll %bool %subgroup %true
%w5 = OpSelect %uint %w4 %w3 %zero
%w6 = OpAccessChain %p_uint %own %zero
OpStore %w6 %w5
OpReturn
OpFunctionEnd
%vertex = OpFunction %void None %fn
%v0 = OpLabel
OpStore %position %origin
OpReturn
OpFunctionEnd
%fragment = OpFunction %void None %fn
%f0 = OpLabel
OpDemoteToHelperInvocationEXT
OpReturn
OpFunctionEnd
)";

Words kernels() { return assembleText(kKernels); }
Names namesAfter(std::string_view flags) { return listEntryPoints(optimized(kernels(), flags)); }
std::string errorOf(const Words& words, std::string_view flags) {
  return optimize(words, {.flags = splitFlags(flags)}).error;
}

/// One empty kernel for each name.
std::string emptyKernels(const Names& names) {
  std::string text = "OpCapability Shader\nOpMemoryModel Logical GLSL450\n";
  for (const std::string& name : names) text += "OpEntryPoint GLCompute %f \"" + name + "\"\n";
  return text + "OpExecutionMode %f LocalSize 1 1 1\n%void = OpTypeVoid\n%fn = OpTypeFunction %void\n" +
         "%f = OpFunction %void None %fn\n%entry = OpLabel\nOpReturn\nOpFunctionEnd\n";
}

TEST_CASE("--entry-point keeps the entry points that it names", "[entry points]") {
  CHECK(namesAfter("") == Names{"ops::twice@comp", "ops::wide@comp", "main@vert", "main@frag"});
  CHECK(namesAfter("--entry-point=main") == Names{"main@vert", "main@frag"});
  CHECK(namesAfter("--entry-point=main@frag --entry-point ops::wide --entry-point=ops::wide") ==
        Names{"ops::wide@comp", "main@frag"});
  for (const std::string name : {"ops::twice", "ops::wide"}) {
    requireSameResults(kernels(), optimized(kernels(), "--target-env=vulkan1.2 --entry-point=" + name),
                       "entry=" + name);
  }
}

TEST_CASE("what only other entry points use goes before any pass runs", "[entry points]") {
  const Words twice = optimized(kernels(), "-O0 --entry-point=ops::twice");
  CHECK(countLines(twice, "= OpFunction ") == 2);
  CHECK(countLines(twice, "OpCapability") == 1);
  CHECK(countLines(twice, "OpExecutionMode") == 1);
  CHECK(countLines(twice, "OpFunctionCall|twice.rs") >= 2);
  CHECK(countLines(twice, "OpExtension|own|wide|OpTypeFloat|Position") == 0);

  const Words wide = optimized(kernels(), "-O0 --entry-point=ops::wide");
  CHECK(countLines(wide, "OpCapability (Float64|GroupNonUniformVote)") == 2);
  CHECK(countLines(wide, "the text of wide") == 1);
  CHECK(countLines(optimized(kernels(), "--entry-point=main"), "OpCapability Demote|OpExtension") == 2);
  CHECK(countLines(optimized(kernels(), "--entry-point=main --preserve-bindings"), " Binding ") == 2);
}

TEST_CASE("a barrier of the subgroup keeps the capability that Vulkan asks of it", "[entry points]") {
  const Words input =
      assembleText(replaced(kKernels, "OpStore %t3", "OpControlBarrier %subgroup %subgroup %zero\nOpStore %t3"));
  CHECK(countLines(optimized(input, "--entry-point=ops::twice"), "OpCapability GroupNonUniform") == 1);
}

TEST_CASE_METHOD(SampleSandbox, "a descriptor heap keeps the capabilities for non-uniform indices",
                 "[entry points][cli]") {
  const std::string declarations = R"(OpCapability DescriptorHeapEXT
OpCapability StorageBufferArrayNonUniformIndexing
OpExtension "SPV_EXT_descriptor_heap"
OpExtension "SPV_KHR_untyped_pointers"
OpExtension)";
  write("heap.spvasm", replaced(kKernels, "OpExtension", declarations));
  const bool knowsHeaps = run("spv-opt -O0 heap.spvasm -o whole.spv").status == 0;
  const std::string part = run("spv-opt heap.spvasm --entry-point=ops::twice -S -o -").out;
  CHECK((countLines(part, "OpCapability StorageBufferArrayNonUniformIndexing") == 1) == knowsHeaps);
}

TEST_CASE_METHOD(SampleSandbox, "a built-in that several stages enable keeps the capability of just one",
                 "[entry points][cli]") {
  std::string text = replaced(kKernels, "OpExtension", R"(OpCapability Geometry
OpCapability Tessellation
OpCapability MeshShadingNV
OpCapability RayTracingNV
OpCapability DrawParameters
OpExtension "SPV_NV_mesh_shader"
OpExtension "SPV_NV_ray_tracing"
OpExtension)");
  text = replaced(text, "\"main\" %position", "\"main\" %position %draw");
  text = replaced(text, "%fragment \"main\"", "%fragment \"main\" %primitive");
  text = replaced(text, "OpDecorate %Block Block", R"(OpDecorate %draw BuiltIn DrawIndex
OpDecorate %primitive BuiltIn PrimitiveId
OpDecorate %primitive Flat
OpDecorate %payload Location 0
OpDecorate %Block Block)");
  text = replaced(text, "%zero = ", R"(%p_in = OpTypePointer Input %uint
%p_payload = OpTypePointer RayPayloadNV %vec4
%draw = OpVariable %p_in Input
%primitive = OpVariable %p_in Input
%payload = OpVariable %p_payload RayPayloadNV
%zero = )");

  const Words vertex = optimized(assembleText(text), "-O0 --entry-point=main@vert");
  CHECK(countLines(vertex, "OpCapability DrawParameters") == 1);
  CHECK(countLines(vertex, "Geometry|Tessellation|NV") == 0);
  const Words fragment = optimized(assembleText(text), "-O0 --entry-point=main@frag");
  CHECK(countLines(fragment, "OpCapability Geometry") == 1);
  CHECK(countLines(fragment, "DrawParameters|Tessellation|NV") == 0);

  write("k.spv", binaryOf(text));
  succeed("spv-opt -O0 k.spv --split-entry-points --out-dir out");
  CHECK(read("out/k.main-frag.spv") == asBytes(fragment));
}

TEST_CASE("the compilation unit of a dropped entry point goes with its source text", "[entry points]") {
  std::string text = replaced(kKernels, "OpMemoryModel", R"(OpExtension "SPV_KHR_non_semantic_info"
%debug = OpExtInstImport "NonSemantic.Shader.DebugInfo.100"
OpMemoryModel)");
  text = replaced(text, "OpSource", "%text = OpString \"the described text\"\nOpSource");
  text = replaced(text, "%shared = ", R"(%source = OpExtInst %void %debug DebugSource %wide_file %text
%unit = OpExtInst %void %debug DebugCompilationUnit %zero %zero %source %zero
%shared = )");
  text = replaced(text, "%w1 = ", "%scope = OpExtInst %void %debug DebugScope %unit\n%w1 = ");
  CHECK(countLines(optimized(assembleText(text), "-O0 --entry-point=ops::wide"), "the described text") == 1);
  CHECK(countLines(optimized(assembleText(text), "-O0 --entry-point=ops::twice"), "the described text") == 0);
}

TEST_CASE("a fault counts only in an entry point that is kept, and has its line in the input", "[entry points]") {
  const Words invalid = assembleText(replaced(kKernels, "OpConvertUToF", "OpFConvert"));
  CHECK(errorOf(invalid, "-O0 --entry-point=ops::twice").empty());
  CHECK_THAT(errorOf(invalid, "-O0"), hasText("line "));
  CHECK(errorOf(invalid, "-O0 --entry-point=ops::wide") == errorOf(invalid, "-O0"));
  CHECK(errorOf(invalid, "-O0 --entry-point=ops::twice --validate-input") == errorOf(invalid, "-O0"));
}

TEST_CASE("debug information stays valid when an entry point is renamed", "[entry points]") {
  const Words input =
      compileGlsl("#version 460\nlayout(binding = 0) buffer B { uint x; };\nvoid main() { x *= 3; }", "comp", "-gVS");
  const Words output = optimized(input, "-O0 --entry-point=main --rename-entry-point=main:a_much_longer_name");
  CHECK(listEntryPoints(output) == Names{"a_much_longer_name@comp"});
  CHECK(countLines(output, "Debug") == countLines(input, "Debug"));
}

TEST_CASE("--rename-entry-point takes the names of the input", "[entry points]") {
  CHECK(namesAfter("--rename-entry-point=ops::twice:a::b --entry-point=ops::twice") == Names{"a::b@comp"});
  CHECK(namesAfter("--rename-entry-point=ops::twice:ops::wide --rename-entry-point=ops::wide:ops::twice "
                   "--rename-entry-point=main@frag:ps") ==
        Names{"ops::wide@comp", "ops::twice@comp", "main@vert", "ps@frag"});
  CHECK(namesAfter("--rename-entry-point=ops::wide:main --entry-point=ops::wide --entry-point=main@vert") ==
        Names{"main@comp", "main@vert"});
}

TEST_CASE("a wrong name of an entry point is refused", "[entry points]") {
  const std::pair<const char*, const char*> kCases[] = {
      {"--entry-point=twice", "no entry point 'twice'; it has ops::twice@comp, ops::wide@comp, main@vert, main@frag"},
      {"--entry-point=main@comp", "no entry point 'main@comp'"},
      {"--rename-entry-point=ops::thrice:x", "no entry point 'ops::thrice'; it has ops::twice@comp"},
      {"--rename-entry-point=main", "not of the form OLD:NEW"},
      {"--rename-entry-point=main:", "not of the form OLD:NEW"},
      {"--rename-entry-point=ops::twice:ops::wide", "would both be named 'ops::wide'"},
      {"--rename-entry-point=main:a --rename-entry-point=main@vert:b", "cannot be renamed to both 'a' and 'b'"},
  };
  for (const auto& [flags, message] : kCases) CHECK_THAT(errorOf(kernels(), flags), hasText(message));
}

TEST_CASE("the C interface lists entry points", "[entry points][library]") {
  const Words words = kernels();
  spvopt_result* result = spvopt_list_entry_points(words.data(), words.size());
  CHECK(spvopt_result_error(result) == nullptr);
  REQUIRE(spvopt_result_entry_point(result, 3) != nullptr);
  CHECK(spvopt_result_entry_point(result, 3) == std::string("main@frag"));
  CHECK(spvopt_result_entry_point(result, 4) == nullptr);
  spvopt_result_destroy(result);

  result = spvopt_list_entry_points(words.data(), 3);
  CHECK(spvopt_result_entry_point(result, 0) == nullptr);
  spvopt_result_destroy(result);
}

TEST_CASE_METHOD(SampleSandbox, "--split-entry-points writes what --entry-point would", "[entry points][cli]") {
  write("k.spv", binaryOf(kKernels));
  succeed("spv-opt k.spv in.spv --split-entry-points --out-dir out --report report.json");
  const std::pair<const char*, const char*> kParts[] = {
      {"ops_twice", "ops::twice"}, {"ops_wide", "ops::wide"}, {"main-vert", "main@vert"}, {"main-frag", "main@frag"}};
  for (const auto& [label, name] : kParts) {
    const std::string part = "out/k." + std::string(label) + ".spv";
    CHECK(read(part) == asBytes(optimized(kernels(), "--entry-point=" + std::string(name))));
    CHECK_THAT(read("report.json"), hasText(part));
  }
  CHECK(read("out/in.main.spv") == optimizedSample());

  succeed(
      "spv-opt k.spv --split-entry-points --out-dir some -S --entry-point=ops::wide --entry-point=ops::twice "
      "--rename-entry-point=ops::wide:run --rename-entry-point=ops::twice:run");
  CHECK(countLines(read("some/k.ops_wide.spvasm") + read("some/k.ops_twice.spvasm"), "OpEntryPoint .* \"run\"") == 2);
  CHECK_FALSE(exists("some/k.main-vert.spvasm"));
}

TEST_CASE_METHOD(SampleSandbox, "the name of a part is safe on any system", "[entry points][cli]") {
  const std::string longName(300, 'x');
  const std::pair<std::string, std::string> kLabels[] = {
      {"../../up", "_up"},
      {"/up", "_up-2"},
      {"C:\\\\a*?<>|. ", "C_a_"},
      {"CON", "CON"},
      {"con", "con-2"},
      {"con-2", "con-2-2"},
      {"", "_"},
      {"着色器", "_-2"},
      {longName, longName.substr(0, 64)},
      {longName + "y", longName.substr(0, 64) + "-2"},
  };
  Names names;
  for (const auto& [name, label] : kLabels) names.push_back(name);
  write("k.spv", binaryOf(emptyKernels(names)));
  succeed("spv-opt k.spv --split-entry-points --out-dir out");
  for (const auto& [name, label] : kLabels) {
    INFO(name);
    CHECK(exists("out/k." + label + ".spv"));
  }
}

TEST_CASE_METHOD(SampleSandbox, "a split that fails writes nothing", "[entry points][cli]") {
  write("k.spv", binaryOf(replaced(kKernels, "OpConvertUToF", "OpFConvert")));
  CHECK(run("spv-opt -O0 k.spv --split-entry-points --out-dir out").status == 1);
  CHECK_FALSE(exists("out/k.ops_twice.spv"));

  write("in.main.spv", "an input");
  fail("spv-opt in.spv in.main.spv --split-entry-points --out-dir .", "would replace the input 'in.main.spv'");
  fail("spv-opt in.spv --split-entry-points --out-dir . --report in.main.spv", "the report would take the place");
  fail("spv-opt in.spv --split-entry-points -o out.spv", "give --out-dir");
  CHECK(read("in.main.spv") == "an input");
}

}  // namespace
}  // namespace spvopt::test
