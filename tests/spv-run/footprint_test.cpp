// Faults that leave the results alone on lavapipe: reads past a binding, and descriptor indices that diverge.
#include "driver/words.hpp"
#include "spv-run/instrument/instrument.hpp"
#include "support/catch.hpp"
#include "support/execution.hpp"
#include "support/sandbox.hpp"

namespace spvopt::test {
namespace {

using spvrun::Verdict;

/// A shader whose `body` may use `lane`, which differs between neighbouring invocations, and may add to `sum`.
Words shader(const std::string& stage, const std::string& declarations, const std::string& body,
             std::string_view environment = kDefaultEnvironment) {
  const std::string start = "void main() { uint sum = 1000, lane = uint(";
  const std::string main =
      stage == "comp" ? "layout(local_size_x = 8) in; layout(binding = 0) buffer Out { uint results[]; };" + start +
                            "gl_GlobalInvocationID.x);" + body + "results[gl_GlobalInvocationID.x] = sum; }"
      : stage == "vert"
          ? start + "gl_VertexIndex);" + body + "gl_Position = vec4(sum); }"
          : "layout(location = 0) out uint result;" + start + "gl_FragCoord.x);" + body + "result = sum; }";
  return compileGlsl(R"(#version 460
      #extension GL_EXT_buffer_reference : require
      #extension GL_EXT_nonuniform_qualifier : require
      #extension GL_KHR_shader_subgroup_ballot : require
      layout(push_constant) uniform Push { uint n; };
      )" + declarations + "\n" +
                         main,
                     stage, "", environment);
}

/// "same", or what makes the modules different.
std::string outcome(const Words& first, const Words& second, const std::string& run = "seeded") {
  const spvrun::Comparison result = compareRuns(first, second, RunLine(run));
  INFO(result.detail);
  REQUIRE((result.verdict == Verdict::Same || result.verdict == Verdict::Different));
  return result.verdict == Verdict::Same ? "same" : result.detail;
}

TEST_CASE("a read beyond those of the reference is a difference", "[spv-run]") {
  const std::string stage = GENERATE("comp", "vert", "frag");
  const std::string kind = GENERATE("uniform", "readonly buffer");
  CAPTURE(stage, kind);
  const std::string table = "layout(binding = 1) " + kind + " Table { uint count; uvec4 rows[256]; };";
  const Words guarded = shader(stage, table, "if (count > 1000) sum += rows[200].y;");
  const Words hoisted = shader(stage, table, "uint row = rows[200].y; if (count > 1000) sum += row;");
  CHECK_THAT(outcome(guarded, hoisted),
             hasText("0:1 'Table': the second module reads up to byte 3224, and the first only up to byte 4"));
  CHECK(outcome(hoisted, guarded) == "same");
}

TEST_CASE("reads are measured by the layout of their block", "[spv-run]") {
  const std::string block = R"(
      struct Item { vec3 a; uint b[2]; };
      layout(binding = 1) buffer In { mat3x2 byColumn; layout(row_major, offset = 32) mat3x2 byRow; Item items[4]; };)";
  const std::pair<const char*, const char*> reads[] = {
      {"vec2 v = byColumn[1];", "16"},       {"float f = byColumn[n][0];", "20"},
      {"mat3x2 m = byRow;", "60"},           {"vec2 v = byRow[0];", "52"},
      {"float f = byRow[n][0];", "44"},      {"Item item = items[n];", "148"},
      {"vec3 v = items[1].a;", "108"},       {"uint u = items[lane & 3].b[n - 2];", "176"},
      {"atomicAdd(items[0].b[1], 0);", "84"}};
  for (const auto& [read, end] : reads) {
    CHECK_THAT(outcome(shader("comp", block, ""), shader("comp", block, read), "push=2"),
               hasText(std::string("reads up to byte ") + end + ", and the first reads nothing"));
  }
}

TEST_CASE("the run-time length covers a new read", "[spv-run]") {
  const std::string block = "layout(binding = 1) buffer In { uint values[]; };";
  const Words reference = shader("comp", block, "sum += values[0];");
  const Words ahead = shader("comp", block, "sum += values[0]; uint next = values[n];");
  CHECK(outcome(reference, ahead, "push=3 buffer=1=4xu32") == "same");
  CHECK_THAT(outcome(reference, ahead, "push=4 buffer=1=4xu32"), hasText("reads up to byte 20"));
  // The offset of this element wraps around to zero.
  CHECK_THAT(outcome(reference, ahead, "push=0x40000000 buffer=1=4xu32"), hasText("reads up to byte 2147483648"));
}

TEST_CASE("a read that an undefined value decides is no difference", "[spv-run]") {
  const std::string block = "layout(binding = 1) buffer In { uint values[8]; };";
  CHECK(outcome(shader("comp", block, "uint open; uint unused = values[open & 3];"),
                shader("comp", block, "uint unused = values[2];")) == "same");
}

TEST_CASE("a buffer may be shorter than its block on request", "[spv-run]") {
  const std::string block = "layout(binding = 1) buffer In { uint values[1024]; };";
  const Words reference = shader("comp", block, "for (uint i = 0; i < n; ++i) sum += values[i];");
  const Words overwriting = shader("comp", block, "if (lane == 0) values[1] = 9;");
  const std::string run = "push=3 buffer=1=3xu32=1,2,3 ";
  CHECK_THROWS_WITH(resultOf(reference, run, 0), hasText("the block needs 4096 bytes, but got 12"));
  CHECK(resultOf(reference, run + "short-bindings", 0).values<uint32_t>()[0] == 1006);
  for (const char* words : {"short-bindings", "short-bindings seeded"})
    CHECK_THAT(outcome(shader("comp", block, ""), overwriting, run + words), hasText("values[1]: 2 vs 9"));

  const Sandbox box;
  box.write("sum.spv", asBytes(reference));
  const std::string given = "sum.spv --short-bindings -b 1=3xu32=1,2,3 ";
  CHECK(box.run("spv-run " + given + "--push 3 -b '0=&2xu32'").out == "0:0=2xu32=1006,1006\n");
  CHECK(box.run("spv-run --compare sum.spv " + given + "--push 3").out == "same\n");
  CHECK_THAT(box.run("spv-run --compare sum.spv " + given + "--push 4").out, hasText("a read ends past the 12 bytes"));
}

TEST_CASE("a store that is discarded does not excuse a difference", "[spv-run]") {
  const std::string block = "layout(binding = 1) buffer Log { uint entries[]; };";
  CHECK_THAT(outcome(shader("comp", block, "entries[lane] = 5; sum += 5;"),
                     shader("comp", block, "entries[lane] = 5; memoryBarrier(); sum += entries[lane];"),
                     "seeded buffer=1=4xu32"),
             hasText("0:1 'Log': the second module reads up to byte"));
}

TEST_CASE("a descriptor index that diverges in the second module only is a difference", "[spv-run]") {
  const std::string stage = GENERATE("comp", "vert", "frag");
  const auto [declaration, before, after] = GENERATE(table<std::string, std::string, std::string>(
      {{"layout(binding = 1) readonly buffer In { uint v; } all[4];", "all[", "].v"},
       {"layout(binding = 1) uniform sampler2D all[];", "uint(100 * textureLod(all[", "], vec2(0), 0).x)"}}));
  CAPTURE(stage, declaration);
  const Words turns = shader(stage, declaration,
                             "for (uint i = 0; i < 4; ++i) if (i == (lane & 3)) sum += " + before + "i" + after + ";");
  const Words marked = shader(stage, declaration, "sum += " + before + "nonuniformEXT(lane & 3)" + after + ";");
  const Words unmarked = shader(stage, declaration, "sum += " + before + "lane & 3" + after + ";");
  for (const Words& reference : {turns, marked})
    CHECK_THAT(outcome(reference, unmarked),
               hasText("index differs within a subgroup at an access without NonUniform"));
  CHECK(outcome(turns, marked) == "same");
  CHECK(outcome(marked, turns) == "same");
  CHECK(outcome(unmarked, unmarked) == "same");
}

TEST_CASE("a waterfall loop keeps its access", "[spv-run]") {
  const std::string buffers = "layout(binding = 1) readonly buffer In { uint v; } all[4];";
  const std::string loop = "uint u; for (;;) { u = subgroupBroadcastFirst(lane & 3); if (u == (lane & 3)) ";
  CHECK_THAT(outcome(shader("comp", buffers, loop + "{ sum += all[u].v; break; } }"),
                     shader("comp", buffers, loop + "break; } sum += all[u].v;"), "push=0"),
             hasText("without NonUniform"));
}

TEST_CASE("NonUniform belongs on the operand of the access", "[spv-run]") {
  const auto decorated = [](const std::string& target) {
    return assembleText(R"(
        OpCapability Shader
        OpCapability ShaderNonUniform
        OpMemoryModel Logical GLSL450
        OpEntryPoint GLCompute %main "main" %lane %all
        OpExecutionMode %main LocalSize 4 1 1
        OpDecorate %lane BuiltIn LocalInvocationIndex
        OpDecorate %block Block
        OpMemberDecorate %block 0 Offset 0
        OpDecorate %all DescriptorSet 0
        OpDecorate %all Binding 0
        OpDecorate )" + target +
                        R"( NonUniform
        %void = OpTypeVoid
        %fn = OpTypeFunction %void
        %uint = OpTypeInt 32 0
        %zero = OpConstant %uint 0
        %four = OpConstant %uint 4
        %block = OpTypeStruct %uint
        %array = OpTypeArray %block %four
        %parray = OpTypePointer StorageBuffer %array
        %puint = OpTypePointer StorageBuffer %uint
        %pinput = OpTypePointer Input %uint
        %lane = OpVariable %pinput Input
        %all = OpVariable %parray StorageBuffer
        %main = OpFunction %void None %fn
        %entry = OpLabel
        %index = OpLoad %uint %lane
        %pointer = OpAccessChain %puint %all %index %zero
        OpStore %pointer %four
        OpReturn
        OpFunctionEnd)");
  };
  CHECK_THAT(outcome(decorated("%pointer"), decorated("%index")), hasText("whose own operand lacks NonUniform"));
  CHECK(outcome(decorated("%index"), decorated("%pointer")) == "same");
  CHECK_THAT(outcome(decorated("%index"), decorated("%lane")), hasText("without NonUniform"));
}

TEST_CASE("inlining shows accesses that the reference hides in a call", "[spv-run]") {
  const Words image = shader("frag", R"(
      layout(binding = 1) uniform sampler2D all[4];
      uint red(sampler2D one) { return uint(100 * textureLod(one, vec2(0), 0).x); })",
                             "sum += red(all[lane & 3]);");
  CHECK(outcome(image, optimized(image)) == "same");

  const Words buffer = assembleText(R"(
      OpCapability Shader
      OpCapability VariablePointersStorageBuffer
      OpMemoryModel Logical GLSL450
      OpEntryPoint GLCompute %main "main" %data
      OpExecutionMode %main LocalSize 1 1 1
      OpDecorate %block Block
      OpMemberDecorate %block 0 Offset 0
      OpMemberDecorate %block 1 Offset 4
      OpDecorate %data DescriptorSet 0
      OpDecorate %data Binding 0
      %void = OpTypeVoid
      %fn = OpTypeFunction %void
      %uint = OpTypeInt 32 0
      %zero = OpConstant %uint 0
      %one = OpConstant %uint 1
      %block = OpTypeStruct %uint %uint
      %pblock = OpTypePointer StorageBuffer %block
      %puint = OpTypePointer StorageBuffer %uint
      %reader = OpTypeFunction %uint %puint
      %data = OpVariable %pblock StorageBuffer
      %read = OpFunction %uint None %reader
      %from = OpFunctionParameter %puint
      %start = OpLabel
      %loaded = OpLoad %uint %from
      OpReturnValue %loaded
      OpFunctionEnd
      %main = OpFunction %void None %fn
      %entry = OpLabel
      %source = OpAccessChain %puint %data %one
      %value = OpFunctionCall %uint %read %source
      %target = OpAccessChain %puint %data %zero
      OpStore %target %value
      OpReturn
      OpFunctionEnd)");
  CHECK(outcome(buffer, optimized(buffer), "push=0") == "same");
}

TEST_CASE("no module runs on inputs that lead the reference out of bounds", "[spv-run]") {
  // An index past the table makes a wild pointer of whatever lies behind it.
  const std::string table = R"(
      layout(buffer_reference) buffer Cell { uint value; };
      layout(binding = 1) uniform Table { Cell cells[4]; };)";
  const auto copying = [&](const std::string& index) {
    return shader("comp", table,
                  "Cell copy[4]; for (int i = 0; i < 4; ++i) copy[i] = cells[i]; copy[" + index + "].value = 7;");
  };
  CHECK(outcome(copying("gl_WorkGroupID.x"), shader("comp", table, "cells[gl_WorkGroupID.x].value = 7;")) == "same");
  CHECK_THAT(outcome(copying("gl_WorkGroupID.x"), shader("comp", table, "cells[gl_WorkGroupID.x].value = 8;")),
             hasText("7 vs 8"));
  // Here no launch is small enough.
  CHECK(outcome(copying("lane"), shader("comp", table, "cells[lane].value = 7;")) == "same");

  const Words unbounded = shader("comp", "layout(binding = 1) buffer In { uint v; } all[];",
                                 "sum += all[nonuniformEXT(gl_WorkGroupID.x * 100000)].v;");
  CHECK_THAT(compareRuns(unbounded, unbounded, RunLine("seeded")).detail, hasText("is outside 64 elements"));
}

TEST_CASE("each descriptor of an array can have a buffer of its own", "[spv-run]") {
  const Words module = shader("comp", "layout(binding = 1) buffer Both { uint v; } both[2];", "both[1].v = both[0].v;");
  spvrun::Dispatch dispatch = RunLine("buffer=1=u32=5 buffer=1=u32=6").dispatch;
  dispatch.buffers[1].element = 1;
  CHECK(spvrun::runCompute(testDevice(), module, dispatch)[1].values<uint32_t>()[0] == 5);
  dispatch.buffers[1].element = 2;
  CHECK_THROWS_WITH(spvrun::runCompute(testDevice(), module, dispatch), "binding 0:1 lacks element 1");
}

TEST_CASE("a footprint probe is a valid module", "[spv-run]") {
  const Words module = shader("frag", R"(
      layout(binding = 1) buffer In { mat4 m; uint v[]; } all[4];
      layout(binding = 2) uniform texture2D images[];
      layout(binding = 3) uniform sampler samplers[2];)",
                              R"(
      all[n].v[lane] = uint(all[lane].m[n][lane] + texture(sampler2D(images[lane], samplers[n]), vec2(0)).x);
      if (lane > 3) discard;)",
                              "vulkan1.1");
  const spvrun::FootprintProbe probe(module, {{"main", spvrun::Stage::Fragment}}, {0, 4});
  CHECK(faultOf({probe.code().begin(), probe.code().end()}, "vulkan1.1").empty());
}

}  // namespace
}  // namespace spvopt::test
