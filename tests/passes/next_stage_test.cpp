// In these shaders, sin() marks work that must stay and tan() work that must go.
#include "driver/entry_points/next_stage.hpp"

#include "driver/sample.hpp"
#include "spvopt/spvopt.h"
#include "spvopt/spvopt.hpp"
#include "support/execution.hpp"

namespace spvopt::test {
namespace {

using spvrun::Verdict;

Words compile(const char* stage, const std::string& source) { return compileGlsl("#version 460\n" + source, stage); }

Result trim(const Words& producer, const Words& consumer, const std::string& flags = "") {
  return optimizeForNextStage(producer, consumer, {.flags = splitFlags("--target-env=vulkan1.2 " + flags)});
}

spvrun::Comparison compareFor(const Words& consumer, const Words& first, const Words& second) {
  return spvrun::compareModules(testDevice(), first, second,
                                {.tolerance = {}, .nextStage = analyzeNextStage(consumer)});
}

/// Checks that all the work marked to go does, that all of the other stays, and that the pair still matches.
Words trimAndCheck(const Words& producer, const Words& consumer) {
  const Words plain = optimized(producer);
  const Result result = trim(producer, consumer);
  INFO(result.error);
  REQUIRE(result.error.empty());
  INFO(disassemble(result.words));
  CHECK(countLines(plain, " Tan ") > 0);
  CHECK(countLines(result.words, " Tan ") == 0);
  CHECK(countLines(result.words, " Sin ") == countLines(plain, " Sin "));
  CHECK(trim(result.words, consumer).error.empty());
  return result.words;
}

Words trimAndRun(const Words& vertex, const Words& consumer) {
  Words trimmed = trimAndCheck(vertex, consumer);
  const spvrun::Comparison comparison = compareFor(consumer, vertex, trimmed);
  INFO(comparison.detail);
  CHECK(comparison.verdict == Verdict::Same);
  return trimmed;
}

const std::string kVertex = R"(
  layout(location = 0) in vec4 a;
  layout(location = 1) in vec4 onlyForFog;
  layout(binding = 0) uniform Fog { float density; } fogParameters;
  layout(location = 0) out vec4 color;
  layout(location = 1) out vec3 normal;
  layout(location = 2) out float fog;
  void main() {
    color = vec4(sin(a.x), tan(a.y), a.z, tan(a.w));
    normal = tan(a.xyz);
    fog = tan(onlyForFog.x * fogParameters.density);
    gl_Position = sin(a);
    gl_PointSize = sin(a.y);
  })";

/// It reads color.x and color.z, after copying the whole and handing it to a function.
const std::string kFragment = R"(
  layout(location = 0) in vec4 color;
  layout(location = 1) in vec3 normal;
  layout(location = 0) out vec2 result;
  vec2 pick(vec4 c, vec3 n) { return (c * 2).xz; }
  void main() { result = pick(color, normal); })";

TEST_CASE("outputs that the next stage never reads go, with all that only fed them", "[next stage]") {
  const Words vertex = compile("vert", kVertex);
  const Words fragment = compile("frag", kFragment);
  const Words trimmed = trimAndRun(vertex, fragment);
  CHECK(countLines(trimmed, "fog|Fog") == 0);
  CHECK(countLines(trimmed, "%normal = OpVariable") == 1);
  CHECK(countLines(trimmed, "OpStore %normal") == 0);

  const Words preserved = trim(vertex, fragment, "--preserve-interface --preserve-bindings").words;
  CHECK(countLines(preserved, "%(fog|onlyForFog|fogParameters) = OpVariable") == 3);
  CHECK(countLines(preserved, " Tan ") == 0);
  CHECK(countLines(trim(vertex, fragment, "-Os").words, " Tan ") == 0);
  CHECK(countLines(trim(vertex, fragment, "-O0").words, " Tan |fog|Fog") == 0);
}

TEST_CASE("members, elements, columns and packed components are told apart", "[next stage]") {
  const auto interface = [](const std::string& way) {
    return "struct S { float x; vec2 y; };\n"
           "layout(location = 0) " +
           way +
           " Block { float p; layout(location = 9) vec2 q; float r; } block;\n"
           "layout(location = 1) " +
           way +
           " S s;\n"
           "layout(location = 3) " +
           way +
           " float list[2];\n"
           "layout(location = 5) " +
           way +
           " mat2 m;\n"
           "layout(location = 7, component = 0) " +
           way +
           " float low;\n"
           "layout(location = 7, component = 1) " +
           way +
           " vec2 high;\n"
           "layout(location = 11) " +
           way + " vec2 any[2];\n";
  };
  trimAndRun(compile("vert", interface("out") + R"(
    layout(location = 0) in vec4 a;
    void main() {
      block.p = tan(a.x); block.q = vec2(tan(a.y), sin(a.x)); block.r = sin(a.y);
      s = S(tan(a.z), sin(a.xy));
      list = float[](sin(a.z), tan(a.w));
      m = mat2(tan(a.xy), vec2(sin(a.w), tan(a.x + 1)));
      low = tan(a.x + 2); high.x = tan(a.x + 3); high.y = sin(a.x + 1);
      for (int i = 0; i < 2; ++i) any[i] = vec2(sin(a[i] + 2), tan(a[i] + 4));
    })"),
             compile("frag", interface("in") + R"(
    layout(location = 0) out float result;
    void main() {
      S copy = s;
      result = block.q.y + block.r + length(copy.y) + list[0] + m[1].x + interpolateAtCentroid(high).y +
               any[int(gl_FragCoord.x) & 1].x;
    })"));
}

TEST_CASE("a component becomes zero only where that spares work", "[next stage]") {
  const Words vertex = compile("vert", R"(
    layout(location = 0) in vec4 a;
    layout(location = 0) out vec4 computed;
    layout(location = 1) out vec4 loaded;
    void main() { gl_Position = computed = sin(a); loaded = vec4(sin(a.xyz), a.w); })");
  const Words fragment = compile("frag", R"(
    layout(location = 0) in vec4 computed;
    layout(location = 1) in vec4 loaded;
    layout(location = 0) out vec3 result;
    void main() { result = computed.xyw + loaded.xyz; })");
  CHECK(trim(vertex, fragment).words == optimized(vertex));
}

TEST_CASE("a vector of 16 bits that may only be stored is trimmed before it is converted", "[next stage]") {
  const auto compileForStorage = [](const char* stage, const std::string& source) {
    const Words words = compile(stage, "#extension GL_EXT_shader_explicit_arithmetic_types : require\n" + source);
    const std::string text = disassemble(words);
    return countLines(text, "OpCapability Float16") == 0 ? words
                                                         : assembleText(replaced(text, "OpCapability Float16", ""));
  };
  trimAndCheck(compileForStorage("vert", R"(
    layout(location = 0) in vec4 a;
    layout(location = 0) out f16vec2 h;
    void main() { h = f16vec2(vec2(sin(a.x), tan(a.y))); })"),
               compileForStorage("frag", R"(
    layout(location = 0) in f16vec2 h;
    layout(location = 0) out float result;
    void main() { result = vec2(h).x; })"));
}

TEST_CASE("a store whose index varies stays if it may reach what is read", "[next stage]") {
  trimAndRun(compile("vert", R"(
    layout(location = 0) in vec4 a;
    struct S { float x; float y; };
    layout(location = 0) out vec2 lanes;
    layout(location = 1) out float list[2];
    layout(location = 3) out S structs[2];
    void main() {
      for (int i = gl_VertexIndex; i < gl_VertexIndex + 2; ++i) {
        lanes[i & 1] = sin(a.x + i);
        list[i & 1] = sin(a.y + i);
        structs[i & 1] = S(sin(a.z + i), tan(a.w + i));
      }
    })"),
             compile("frag", R"(
    struct S { float x; float y; };
    layout(location = 0) in vec2 lanes;
    layout(location = 1) in float list[2];
    layout(location = 3) in S structs[2];
    layout(location = 0) out float result;
    void main() { result = lanes.y + list[0] + structs[1].x; })"));
}

TEST_CASE("a read counts under any specialization, and where it only decides a discard", "[next stage]") {
  trimAndRun(compile("vert", R"(
    layout(location = 0) in vec4 a;
    layout(location = 0) out vec3 v;
    layout(location = 1) out float sized[2];
    void main() { v = vec3(sin(a.x), sin(a.y), tan(a.z)); sized = float[](sin(a.z), sin(a.w)); })"),
             compile("frag", R"(
    layout(constant_id = 0) const bool kUsesX = false;
    layout(constant_id = 1) const int kCount = 1;
    layout(location = 0) in vec3 v;
    layout(location = 1) in float sized[kCount];
    layout(location = 0) out float result;
    void main() { if (v.y < 0) discard; result = kUsesX ? v.x : sized[kCount - 1]; })"));
}

TEST_CASE("side effects, transform feedback and outputs that are read back stay", "[next stage]") {
  const Words trimmed = trimAndCheck(compile("vert", R"(
    layout(location = 0) in vec4 a;
    layout(binding = 0) buffer Counter { uint count; };
    layout(location = 0, xfb_buffer = 0, xfb_offset = 0) out float captured;
    layout(location = 1, xfb_buffer = 0) out Block { layout(xfb_offset = 4) float kept; float dropped; };
    layout(location = 3) out float readBack[2];
    layout(location = 5) out float counted;
    void main() {
      captured = sin(a.x); kept = sin(a.y); dropped = tan(a.x);
      readBack[0] = sin(a.z); readBack[1] = sin(a.w);
      counted = tan(float(atomicAdd(count, 1)));
      gl_Position = vec4(readBack[gl_VertexIndex & 1]);
    })"),
                                     compile("frag", "void main() {}"));
  CHECK(countLines(trimmed, "OpAtomicIAdd") == 1);
}

TEST_CASE("a double takes two components, and a long vector of them two locations", "[next stage]") {
  trimAndCheck(compile("vert", R"(
    layout(location = 0) in vec4 a;
    layout(location = 0) out dvec4 d;
    layout(location = 2) out float after;
    void main() { d = dvec4(tan(a.x), tan(a.y), sin(a.z), tan(a.w)); after = sin(a.x); })"),
               compile("frag", R"(
    layout(location = 0) flat in dvec4 d;
    layout(location = 2) in float after;
    layout(location = 0) out float result;
    void main() { result = float(d.z) + after; })"));
}

TEST_CASE("each stage of a tessellation and geometry pipeline is trimmed for the next", "[next stage]") {
  const Words fragment = compile("frag", R"(
    layout(location = 0) in vec2 g;
    layout(location = 0) out float result;
    void main() { result = g.x; })");
  const Words geometry = compile("geom", R"(
    layout(triangles) in;
    layout(triangle_strip, max_vertices = 3) out;
    layout(location = 0) in vec3 e[];
    layout(location = 0) out vec2 g;
    void main() {
      for (int i = 0; i < 3; ++i) { g = vec2(sin(e[i].x), tan(e[i].y)); gl_Layer = int(sin(e[0].x)); EmitVertex(); }
    })");
  const Words evaluation = compile("tese", R"(
    layout(triangles) in;
    layout(location = 0) in vec2 c[];
    layout(location = 3) patch in vec2 whole;
    layout(location = 0) out vec3 e;
    void main() { e = vec3(sin(c[2].x + whole.y), tan(c[0].y), tan(whole.x)); })");
  const Words control = compile("tesc", R"(
    layout(vertices = 3) out;
    layout(location = 0) in vec4 v[];
    layout(location = 0) out vec2 c[];
    layout(location = 1) out vec2 exchanged[];
    layout(location = 2) out float onlyForDead[];
    layout(location = 3) patch out vec2 whole;
    void main() {
      vec4 mine = v[gl_InvocationID];
      exchanged[gl_InvocationID] = vec2(sin(mine.x), tan(mine.z));
      onlyForDead[gl_InvocationID] = tan(mine.w);
      barrier();
      c[gl_InvocationID] = vec2(sin(mine.y), tan(onlyForDead[1]));
      whole = vec2(tan(mine.z + 1), sin(v[0].y));
      gl_TessLevelOuter[gl_InvocationID] = exchanged[(gl_InvocationID + 1) % 3].x;
    })");
  const Words vertex = compile("vert", R"(
    layout(location = 0) in vec4 a;
    layout(location = 0) out vec4 v;
    void main() { v = vec4(sin(a.xy), tan(a.zw)); })");

  // Going backwards, what one stage no longer reads goes from the one before it.
  const Words trimmedControl = trimAndCheck(control, trimAndCheck(evaluation, trimAndCheck(geometry, fragment)));
  CHECK(countLines(trimmedControl, "%exchanged = OpVariable") == 1);
  CHECK(countLines(trimmedControl, "onlyForDead") == 0);
  trimAndRun(vertex, trimmedControl);
  CHECK_THAT(trim(control, fragment).error, hasText("(main@frag) cannot follow this module (main@tesc)"));
}

TEST_CASE("a mesh shader is trimmed for each vertex and each primitive", "[next stage]") {
  const std::string extension = "#extension GL_EXT_mesh_shader : require\n";
  const Words mesh = compile("mesh", extension + R"(
    layout(local_size_x = 3) in;
    layout(triangles, max_vertices = 3, max_primitives = 1) out;
    layout(location = 0) out Vertex { vec2 uv; float unused; } vertices[];
    layout(location = 2) perprimitiveEXT out vec2 face[];
    void main() {
      uint i = gl_LocalInvocationIndex;
      float x = i;
      SetMeshOutputsEXT(3, 1);
      vertices[i].uv = vec2(sin(x), tan(x));
      vertices[i].unused = tan(x + 1);
      face[0] = vec2(tan(x + 2), sin(x + 1));
      gl_MeshVerticesEXT[i].gl_Position = vec4(sin(x + 2));
      gl_PrimitiveTriangleIndicesEXT[0] = uvec3(0, 1, 2);
    })");
  const std::string fragment = extension + R"(
    layout(location = 0) in Vertex { vec2 uv; float unused; };
    layout(location = 2) perprimitiveEXT in vec2 face;
    layout(location = 0) out float result;
    void main() { result = uv.x + face.y; })";
  trimAndCheck(mesh, compile("frag", fragment));
  CHECK_THAT(trim(mesh, compile("frag", replaced(fragment, "perprimitiveEXT", ""))).error,
             hasText("at location 2, component 0, the input 'face' of main@frag has a 32-bit float, but the output has "
                     "a per-primitive 32-bit float"));
}

TEST_CASE("a passthrough geometry shader reads and writes its inputs without any code", "[next stage]") {
  const Words geometry = compile("geom", R"(
    #extension GL_NV_geometry_shader_passthrough : require
    layout(triangles) in;
    layout(passthrough) in gl_PerVertex { vec4 gl_Position; } gl_in[];
    layout(location = 1, passthrough) in Handed { vec2 uv; };
    layout(location = 0) in float unused[];
    void main() { gl_Layer = 1; })");
  const Words fragment = compile("frag", R"(
    layout(location = 1) in Handed { vec2 uv; };
    layout(location = 0) out vec2 result;
    void main() { result = uv; })");
  CHECK(countLines(optimized(geometry), "OpDecorate .* PassthroughNV") == 2);
  CHECK(countLines(trim(geometry, fragment).words, "OpDecorate .* PassthroughNV") == 2);
  trimAndRun(compile("vert", R"(
    layout(location = 0) in vec4 a;
    layout(location = 0) out float unused;
    layout(location = 1) out Handed { vec2 uv; };
    void main() { unused = tan(a.x); uv = sin(a.yz); })"),
             geometry);
}

TEST_CASE("a pair that does not match is refused with the location", "[next stage]") {
  const Words vertex = compile("vert", kVertex);
  const auto errorWith = [&](const std::string& input) {
    return trim(vertex, compile("frag", input + "\nvoid main() {}")).error;
  };
  CHECK_THAT(errorWith("layout(location = 5) in float x;"), hasText("at location 5, component 0, the input 'x'"));
  CHECK_THAT(errorWith("layout(location = 1) in vec4 x;"), hasText("at location 1, component 3"));
  CHECK_THAT(errorWith("layout(location = 2) flat in int x;"), hasText("integer, but the output has a 32-bit float"));
  // Vulkan 1.3 lets an input be a shorter vector.
  CHECK(errorWith("layout(location = 0) in vec2 x;").empty());
}

/// A vertex shader with two outputs, and two fragment shaders that read one each.
const std::string kStages = R"(OpCapability Shader
%glsl = OpExtInstImport "GLSL.std.450"
OpMemoryModel Logical GLSL450
OpEntryPoint Vertex %vs "vs" %in0 %out0 %out1
OpEntryPoint Fragment %first "first" %in0 %out0
OpEntryPoint Fragment %second "second" %in1 %out1
OpExecutionMode %first OriginUpperLeft
OpExecutionMode %second OriginUpperLeft
OpDecorate %in0 Location 0
OpDecorate %in1 Location 1
OpDecorate %out0 Location 0
OpDecorate %out1 Location 1
%void = OpTypeVoid
%fn = OpTypeFunction %void
%float = OpTypeFloat 32
%p_in = OpTypePointer Input %float
%p_out = OpTypePointer Output %float
%in0 = OpVariable %p_in Input
%in1 = OpVariable %p_in Input
%out0 = OpVariable %p_out Output
%out1 = OpVariable %p_out Output
%vs = OpFunction %void None %fn
%v0 = OpLabel
%v1 = OpLoad %float %in0
%v2 = OpExtInst %float %glsl Sin %v1
%v3 = OpExtInst %float %glsl Tan %v1
OpStore %out0 %v2
OpStore %out1 %v3
OpReturn
OpFunctionEnd
%first = OpFunction %void None %fn
%f0 = OpLabel
%f1 = OpLoad %float %in0
OpStore %out0 %f1
OpReturn
OpFunctionEnd
%second = OpFunction %void None %fn
%s0 = OpLabel
%s1 = OpLoad %float %in1
OpStore %out1 %s1
OpReturn
OpFunctionEnd
)";

TEST_CASE("one module may hold both stages, and several that could follow", "[next stage]") {
  const Words stages = assembleText(kStages);
  CHECK(countLines(trim(stages, stages, "--entry-point=vs").words, " (Sin|Tan) ") == 2);
  const Words forFirst = trim(stages, stages, "--entry-point=vs --next-stage-entry-point=first").words;
  CHECK(countLines(forFirst, " Sin ") == 1);
  CHECK(countLines(forFirst, " Tan ") == 0);

  // The second fragment shader writes to the variable that the vertex shader no longer needs.
  const Words whole = trim(stages, stages, "--next-stage-entry-point=first").words;
  requireSameResults(stages, whole, "seeded entry=second");
  CHECK_THAT(trim(stages, stages, "--next-stage-entry-point=third").error,
             hasText("the next stage has no entry point 'third'; it has vs@vert, first@frag, second@frag"));
}

TEST_CASE("a vertex shader beside a later stage may be meant for that one", "[next stage]") {
  const Words fragment = compile("frag", "void main() {}");
  for (const auto& [stage, modes] :
       {std::pair("Geometry %second", "%second Triangles\nOpExecutionMode %second OutputPoints"),
        std::pair("TessellationEvaluation %second", "%second Quads")}) {
    std::string text = replaced(kStages, "Shader", "Geometry\nOpCapability Tessellation");
    text = replaced(text, "Fragment %second", stage);
    text = replaced(text, "%in1 %out1", "%out1");
    text = replaced(text, "OpLoad %float %in1", "OpUndef %float");
    text = replaced(text, "%second OriginUpperLeft", modes);
    CHECK(countLines(trim(assembleText(text), fragment).words, " (Sin|Tan) ") == 2);
    CHECK(countLines(trim(assembleText(text), fragment, "--entry-point=vs").words, "OpStore|OpReturn") == 1);
  }
}

TEST_CASE("the C interface takes the next stage from memory", "[next stage][library]") {
  const Words vertex = compile("vert", kVertex);
  const Words fragment = compile("frag", kFragment);
  spvopt_result* result =
      spvopt_optimize_for_next_stage(vertex.data(), vertex.size(), fragment.data(), fragment.size(), nullptr, 0);
  size_t count = 0;
  const uint32_t* words = spvopt_result_words(result, &count);
  CHECK(Words(words, words + count) == trim(vertex, fragment).words);
  spvopt_result_destroy(result);
  CHECK_THAT(optimizeForNextStage(vertex, {}).error, hasText("the next stage: "));
}

TEST_CASE("a comparison for the next stage sees just what that stage reads", "[next stage]") {
  const Words vertex = compile("vert", kVertex);
  const Words fragment = compile("frag", kFragment);
  const auto verdictWith = [&](std::string_view from, std::string_view to) {
    return compareFor(fragment, vertex, compile("vert", replaced(kVertex, from, to))).verdict;
  };
  CHECK(verdictWith("tan(a.y)", "7") == Verdict::Same);
  CHECK(verdictWith("a.z,", "7,") == Verdict::Different);
  CHECK(verdictWith("= sin(a);", "= a;") == Verdict::Different);
  CHECK(verdictWith("location = 1) out", "location = 3) out") == Verdict::Different);
}

TEST_CASE_METHOD(SampleSandbox, "spv-opt and spv-run take the next stage from a file", "[next stage][cli]") {
  write("v.spv", asBytes(compile("vert", kVertex)));
  write("f.spv", asBytes(compile("frag", kFragment)));
  succeed("spv-opt v.spv --next-stage=f.spv -o out.spv");
  succeed("spv-run --compare v.spv out.spv --next-stage=f.spv");
  CHECK(run("spv-run --compare v.spv out.spv").status == 1);
  CHECK(run("spv-run --compare v.spv out.spv --next-stage=missing.spv").status == 2);

  write("m.spvasm", kStages);
  succeed("spv-opt m.spvasm --next-stage m.spvasm --next-stage-entry-point first --split-entry-points --out-dir o -S");
  CHECK(countLines(read("o/m.vs.spvasm"), " (Sin|Tan) ") == 1);
  CHECK(countLines(read("o/m.second.spvasm"), "OpStore") == 1);

  fail("spv-opt v.spv --next-stage=missing.spv -o bad.spv", "cannot read 'missing.spv'");
  fail("spv-opt v.spv --next-stage=invalid.spv -o bad.spv", "'invalid.spv': line 22");
  fail("spv-opt f.spv --next-stage=v.spv -o bad.spv", "cannot follow");
  fail("spv-opt v.spv --next-stage=f.spv --next-stage=f.spv -o bad.spv", "only one next stage");
  fail("spv-opt v.spv --next-stage-entry-point=main -o bad.spv", "needs --next-stage");
  CHECK_FALSE(exists("bad.spv"));
  CHECK_THAT(succeed("spv-opt v.spv --remove-unread-outputs -o out.spv").err, hasText("without --next-stage"));
}

}  // namespace
}  // namespace spvopt::test
