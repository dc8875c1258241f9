// The oracle must bite on planted faults, and hold its tongue where the reference leaves a result open.
#include "spv-run/instrument/instrument.hpp"
#include "support/catch.hpp"
#include "support/execution.hpp"

namespace spvopt::test {
namespace {

using spvrun::Verdict;

/// A shader with an "@" in it, and two texts to put there.
struct Pair {
  const char* name;
  const char* stage;
  const char* source;
  const char* first;
  const char* second;
  const char* detail;  ///< A part of what the comparison says.
};

Words build(const Pair& pair, const char* filling) {
  std::string source = pair.source;
  source.replace(source.find('@'), 1, filling);
  return pair.stage == std::string("spvasm") ? assembleText(source)
                                             : compileGlsl("#version 460\n" + source, pair.stage);
}

spvrun::Comparison compare(const Pair& pair, const spvrun::CompareOptions& options = {}) {
  return spvrun::compareModules(testDevice(), build(pair, pair.first), build(pair, pair.second), options);
}

void checkVerdict(const Pair& pair, Verdict verdict) {
  const spvrun::Comparison result = compare(pair);
  INFO(pair.name << ": " << result.detail);
  CHECK(result.verdict == verdict);
  CHECK_THAT(result.detail, hasText(pair.detail));
}

constexpr const char* kCompute = R"(
  #extension GL_EXT_buffer_reference : require
  layout(local_size_x = 64) in;
  struct Item { float weight; uint count; };
  layout(binding = 0) buffer Items { Item items[]; };
  layout(binding = 1, rgba8) uniform image2D picture;
  layout(binding = 2) uniform samplerBuffer texels;
  layout(buffer_reference) buffer Far { uint value; };
  layout(push_constant) uniform Push { Far far; uint n; };
  layout(constant_id = 3) const uint scale = 4;
  shared uint tile[64];
  void main() { uint i = gl_GlobalInvocationID.x, l = gl_LocalInvocationID.x; @ })";

constexpr const char* kVertex = R"(
  layout(location = 0) in vec3 position;
  layout(location = 1) in mat2 turn;
  layout(location = 3) in int bone;
  layout(binding = 0) uniform Camera { layout(row_major) mat4 view; vec4 bones[4]; };
  layout(location = 0) out Block { vec2 uv; flat int id; } block;
  void main() { gl_Position = view * vec4(position, 1); @ })";

constexpr const char* kFragment = R"(
  layout(location = 0) in vec2 uv;
  layout(location = 1) flat in int id;
  layout(binding = 0) uniform sampler2D colors[3];
  layout(binding = 1) uniform sampler2DShadow shadow;
  layout(binding = 2) buffer Counts { uint counts[4]; };
  layout(set = 1, binding = 0) uniform samplerCube sky;
  layout(set = 1, binding = 1, input_attachment_index = 1) uniform subpassInput earlier;
  layout(set = 2, binding = 0) uniform texture2D plain;
  layout(set = 2, binding = 1) uniform sampler samplers[2];
  layout(location = 0) out vec4 color;
  layout(location = 2) out ivec2 tag;
  void main() { @ })";

/// The same phi in each stage. `%value` is read and `%result` written.
std::string phiShader(const std::string& model, const std::string& mode, const std::string& decorations,
                      const std::string& variables, const std::string& pointers) {
  return "OpCapability Shader\nOpMemoryModel Logical GLSL450\nOpEntryPoint " + model + " %main \"main\" %in %out\n" +
         mode + decorations + R"(
    %void = OpTypeVoid
    %fn = OpTypeFunction %void
    %bool = OpTypeBool
    %uint = OpTypeInt 32 0
    %zero = OpConstant %uint 0
    %float = OpTypeFloat 32
    %half = OpConstant %float 0.5
    )" + variables +
         R"(
    %main = OpFunction %void None %fn
    %entry = OpLabel
    )" + pointers +
         R"(
    %x = OpLoad %float %value
    %small = OpFOrdLessThan %bool %x %half
    OpSelectionMerge %merge None
    OpBranchConditional %small %then %merge
    %then = OpLabel
    %square = OpFMul %float %x %x
    OpBranch %merge
    %merge = OpLabel
    %phi = OpPhi %float @ %then %x %entry
    OpStore %result %phi
    OpReturn
    OpFunctionEnd)";
}

std::string graphicsPhi(const std::string& model, const std::string& mode) {
  return phiShader(model, mode, "OpDecorate %in Location 0\nOpDecorate %out Location 0\n",
                   "%pin = OpTypePointer Input %float\n%pout = OpTypePointer Output %float\n"
                   "%in = OpVariable %pin Input\n%out = OpVariable %pout Output\n",
                   "%value = OpAccessChain %pin %in\n%result = OpAccessChain %pout %out\n");
}

std::string computePhi() {
  return phiShader("GLCompute", "OpExecutionMode %main LocalSize 1 1 1\n",
                   "OpDecorate %block Block\nOpMemberDecorate %block 0 Offset 0\nOpDecorate %in DescriptorSet 0\n"
                   "OpDecorate %in Binding 0\nOpDecorate %out DescriptorSet 0\nOpDecorate %out Binding 1\n",
                   "%block = OpTypeStruct %float\n%pblock = OpTypePointer StorageBuffer %block\n"
                   "%pfloat = OpTypePointer StorageBuffer %float\n"
                   "%in = OpVariable %pblock StorageBuffer\n%out = OpVariable %pblock StorageBuffer\n",
                   "%value = OpAccessChain %pfloat %in %zero\n%result = OpAccessChain %pfloat %out %zero\n");
}

TEST_CASE("spv-run catches planted faults", "[spv-run]") {
  const std::string phis[] = {computePhi(), graphicsPhi("Vertex", ""),
                              graphicsPhi("Fragment", "OpExecutionMode %main OriginUpperLeft\n")};
  const Pair pairs[] = {
      {"swapped operand", "comp", kCompute, "items[i].count = i - n;", "items[i].count = n - i;",
       "storage buffer 0:0 'Items', items[0].count: "},
      {"dropped store", "comp", kCompute, "items[i].count = i; items[i].weight = 2;", "items[i].count = i;",
       "items[0].weight: 2 vs "},
      {"wrong phi input", "spvasm", phis[0].c_str(), "%square", "%x", "storage buffer 0:1"},
      {"missing barrier", "comp", kCompute, "tile[l] = i + n; barrier(); items[i].count = tile[63 - l];",
       "tile[l] = i + n; items[i].count = tile[63 - l];", "count: "},
      {"integer off by one", "comp", kCompute, "items[i].count = 1000000000u;", "items[i].count = 1000000001u;",
       "1000000000 vs 1000000001"},
      {"frozen specialization", "comp", kCompute, "items[i].count = scale;", "items[i].count = 4;", "3 vs 4"},
      {"wrong under one specialization", "comp", kCompute, "items[i].count = scale == 2 ? 8 : 9;",
       "items[i].count = 9;", "with --spec 3=2"},
      {"wrong for large sizes", "comp", kCompute, "if (n > 300) items[i].count = 1000;", "", "1000 vs"},
      {"wrong texel", "comp", kCompute, "if (i < 32) imageStore(picture, ivec2(i, 3), texelFetch(texels, int(i)));",
       "if (i < 32) imageStore(picture, ivec2(i, 3), texelFetch(texels, int(i)).yxzw);",
       "storage image 0:1 'picture', [3]["},
      {"through a pointer", "comp", kCompute, "far.value = n + 9;", "far.value = n + 8;", "addressed buffer"},
      {"undefined in the second only", "comp", kCompute, "items[i].count = i + 77;", "uint u; items[i].count = u;",
       "77 vs"},

      {"swapped operand", "vert", kVertex, "block.uv = turn * position.xy;", "block.uv = position.xy * turn;",
       "vertex[0], location 0 block.uv[0]"},
      {"dropped store", "vert", kVertex, "block.id = bone;", "", "block.id[0]"},
      {"wrong phi input", "spvasm", phis[1].c_str(), "%square", "%x", "vertex outputs"},
      {"wrong position", "vert", kVertex, "gl_Position.z += gl_InstanceIndex;", "",
       "instance[1], vertex[0], gl_Position[2]"},

      {"swapped operand", "frag", kFragment, "color = vec4(uv.x - uv.y);", "color = vec4(uv.y - uv.x);",
       "output at location 0, pixel[0][0], color[0]"},
      {"dropped store", "frag", kFragment, "color = vec4(1); tag.y = id;", "color = vec4(1);", "tag[1]"},
      {"wrong phi input", "spvasm", phis[2].c_str(), "%square", "%x", "output at location 0"},
      {"dropped discard", "frag", kFragment, "if (uv.x < 0) discard;", "", "depth, pixel["},
      {"wrong depth", "frag", kFragment, "gl_FragDepth = uv.x;", "gl_FragDepth = uv.y;", "depth"},
      {"dropped atomic", "frag", kFragment, "color = vec4(1); atomicAdd(counts[2], 1);", "color = vec4(1);",
       "counts[2]"},
      {"wrong texture", "frag", kFragment, "color = texture(colors[1], uv);", "color = texture(colors[2], uv);",
       "color"},
      {"wrong level", "frag", kFragment, "color = textureLod(sky, vec3(uv, 1), 1);",
       "color = textureLod(sky, vec3(uv, 1), 2);", "color"},
      {"wrong reference", "frag", kFragment, "color = vec4(texture(shadow, uv.xyx));",
       "color = vec4(texture(shadow, uv.xyy));", "color"},
      {"wrong attachment lane", "frag", kFragment, "color = subpassLoad(earlier);",
       "color = subpassLoad(earlier).wzyx;", "color"},
      {"wrong sampler", "frag", kFragment, "color = texture(sampler2D(plain, samplers[id]), uv);", "color = vec4(0);",
       "color"},
      {"wrong derivative in a branch", "frag", kFragment, "if (id > 0) color = vec4(dFdx(uv.x));",
       "if (id > 0) color = vec4(dFdy(uv.x));", "color"},
      {"swapped axes", "frag", kFragment, "tag = textureSize(colors[0], 0);", "tag = textureSize(colors[0], 0).yx;",
       "32 vs 24"},
      {"wrong face", "frag", kFragment, "color = vec4(gl_FrontFacing);", "color = vec4(1);", "color"},
      {"wrong point coordinate", "frag", kFragment, "color = gl_PointCoord.xyxy;", "color = gl_PointCoord.yxyx;",
       "color"},
  };
  for (const Pair& pair : pairs) checkVerdict(pair, Verdict::Different);
}

TEST_CASE("spv-run raises no false alarm", "[spv-run]") {
  const Pair pairs[] = {
      {"unused resources go", "frag", kFragment, "vec4 unused = texture(colors[id], uv); color = uv.xyxy;",
       "color = uv.xyxy;", ""},
      {"uninitialized local", "frag", kFragment, "float u; if (id > 0) u = uv.x; color = vec4(u, uv, 1);",
       "color = vec4(id > 0 ? uv.x : 5, uv, 1);", "leaves undefined"},
      {"derivative in a split quad", "frag", kFragment,
       "if (int(gl_FragCoord.x) % 2 == 0) color = vec4(dFdx(uv.x), uv, 1);",
       "if (int(gl_FragCoord.x) % 2 == 0) color = vec4(5, uv, 1);", "leaves undefined"},
      {"small table", "vert", kVertex, "int t[3] = int[](5, 6, 7); block.id = t[gl_VertexIndex];",
       "block.id = 5 + gl_VertexIndex;", "is outside 3 elements in 't'"},
      {"amplified rounding", "frag", kFragment, "color = vec4(fract(uv.x * 43758.5), uv, 1);",
       "color = vec4(fract(uv.x * 43758.504), uv, 1);", "rounding"},
      {"seeded trip counts", "comp", kCompute, "for (uint j = 0; j < n * items[i].count; ++j) items[i].weight += 1;",
       "for (uint j = n * items[i].count; j > 0; --j) items[i].weight += 1;", ""},
  };
  for (const Pair& pair : pairs) checkVerdict(pair, Verdict::Same);
}

TEST_CASE("spv-run does not call unwritten outputs the same", "[spv-run]") {
  checkVerdict({"compute", "comp", kCompute, "if (n > 1000) items[i].count = 1;", "", "no output"},
               Verdict::NothingWritten);
  checkVerdict({"vertex", "vert", "layout(location = 0) out float x; void main() { @ }", "", "", "no output"},
               Verdict::NothingWritten);
  checkVerdict({"fragment", "frag", kFragment, "", "", "no output"}, Verdict::NothingWritten);
  checkVerdict({"undefined", "frag", kFragment, "vec4 u; color = u;", "color = vec4(7);", "nothing is left"},
               Verdict::CouldNotRun);
}

TEST_CASE("spv-run holds floats to the tolerance", "[spv-run]") {
  const Pair pair{"", "comp", kCompute, "items[i].weight = 100;", "items[i].weight = 100.001;"};
  CHECK(compare(pair).verdict == Verdict::Same);
  CHECK(compare(pair, {.tolerance = {1e-6}}).verdict == Verdict::Different);
  CHECK(compare(pair, {.tolerance = spvrun::kExact}).verdict == Verdict::Different);
}

TEST_CASE("spv-run's instrumented modules are valid", "[spv-run]") {
  const std::string environment = GENERATE("vulkan1.0", "vulkan1.2");
  const Words module = compileGlsl(R"(#version 460
      #extension GL_EXT_shader_explicit_arithmetic_types_float16 : require
      layout(location = 0) in int bone;
      layout(binding = 0) readonly buffer Bones { vec4 scale; mat4 bones[]; };
      layout(location = 1) out f16vec2 narrow;
      vec4 column(int i) { vec4 u[2]; return bones[bone][i] + u[i]; }
      void main() { narrow = f16vec2(scale.xy); if (bone > 2) return; gl_Position = column(gl_VertexIndex); })",
                                   "vert", "", environment);
  const spvrun::Target target{{"main", spvrun::Stage::Vertex}};
  CHECK(
      faultOf(spvrun::observeOutputs(module, target, {{0, 1}, {1, spvrun::Slot::kBuiltIns}, 3}), environment).empty());
  CHECK(faultOf(spvrun::defineUndefined(module, target, 1), environment).empty());
  CHECK(faultOf(spvrun::TrafficProbe(module, target, {0, 1}).code, environment).empty());
}

}  // namespace
}  // namespace spvopt::test
