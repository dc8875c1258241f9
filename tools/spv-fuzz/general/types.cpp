#include "spv-fuzz/general/grammar.hpp"

namespace spvopt::fuzz::general {

// An invocation writes only its own Slot, which it also sees as plain words through a second view of the binding.
// Specialization constants pass through same(): glslang makes invalid modules of many expressions over them.
const std::string_view kPrelude = R"(#version 460
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_EXT_control_flow_attributes : require
layout(local_size_x = 8) in;
#define ID gl_GlobalInvocationID.x
#define Row uint[3]
struct S { uvec2 v; uint a; uint t[2]; };
struct Nest { S s; int k; float f; bool b; };
struct Range { uint start; uint end; };
struct Option { uint tag; uint value; };
struct Slot { uvec4 v; S s; Row row; uint hash; int k; };
layout(std430, binding = 0) readonly buffer Input { S first; uint data[26]; } src;
layout(std430, binding = 1) buffer Slots { Slot slots[]; };
layout(std430, binding = 1) buffer Words { uint words[]; };
layout(push_constant) uniform Push { uint a; int b; } push;
layout(constant_id = 0) const uint kSpec = 3u;
layout(constant_id = 1) const bool kFlag = true;
uint same(uint x) { return x; }
bool same(bool x) { return x; }
Option next(inout Range r) {
  if (r.start < r.end) { uint value = r.start; r.start = value + 1u; return Option(1u, value); }
  return Option(0u, 0u);
}
)";

std::span<const Type> types() {
  static const Type kTypes[] = {
      {"uint", Kind::Integer, 32, "%"},
      {"int", Kind::Integer, 32, "uint(%)"},
      {"bool", Kind::Bool, 0, "uint(%)"},
      {"uint8_t", Kind::Integer, 8, "uint(%)"},
      {"int8_t", Kind::Integer, 8, "uint(%)"},
      {"uint16_t", Kind::Integer, 16, "uint(%)"},
      {"int16_t", Kind::Integer, 16, "uint(%)"},
      {"uint64_t", Kind::Integer, 64, "uint(% + (% >> 32))"},
      {"int64_t", Kind::Integer, 64, "uint(% + (% >> 32))"},
      {"float", Kind::Float, 0, "uint(int(%))"},
      {"float16_t", Kind::Float, 0, "uint(int(%))"},
      {"double", Kind::Float, 0, "uint(int(%))"},
      {"uvec2",
       Kind::IntegerVector,
       32,
       "%.x + 3u * %.y",
       "uvec2($!uint, $!uint)",
       {{"uint", ".x"}, {"uint", ".y"}, {"uint", "[$below2]"}}},
      {"ivec3",
       Kind::IntegerVector,
       32,
       "uint(%.x + 3 * %.y - %.z)",
       "ivec3($!int, $!int, $!int)",
       {{"int", ".x"}, {"int", ".y"}, {"int", ".z"}}},
      {"uvec4",
       Kind::IntegerVector,
       32,
       "%.x + 3u * %.y - %.z ^ %.w",
       "uvec4($!uvec2, $!uvec2)",
       {{"uvec2", ".xy"}, {"uvec2", ".wy"}, {"uint", ".z"}, {"uint", ".w"}, {"uint", "[$below3]"}}},
      {"vec2",
       Kind::FloatVector,
       0,
       "uint(int(%.x + 32.0 * %.y))",
       "vec2($!float, $!float)",
       {{"float", ".x"}, {"float", ".y"}}},
      {"vec4",
       Kind::FloatVector,
       0,
       "uint(int(dot(%, vec4(1, 5, 25, 125))))",
       "vec4($!vec2, $!vec2)",
       {{"vec2", ".zw"}, {"vec2", ".zx"}, {"float", ".y"}, {"float", ".w"}}},
      {"mat2",
       Kind::Aggregate,
       0,
       "uint(int(dot(% * vec2(1, 5), vec2(1, 25))))",
       "mat2($!vec2, $!vec2)",
       {{"vec2", "[$below2]"}}},
      {"Row", Kind::Aggregate, 0, "%[0] + 3u * %[1] - %[2]", "Row($!uint, $!uint, $!uint)", {{"uint", "[$below3]"}}},
      {"S",
       Kind::Aggregate,
       0,
       "%.v.x + 3u * %.v.y - %.a ^ %.t[0] - %.t[1]",
       "S($!uvec2, $!uint, uint[2]($!uint, $!uint))",
       {{"uvec2", ".v"}, {"uint", ".a"}, {"uint", ".t[$below2]"}}},
      {"Nest",
       Kind::Aggregate,
       0,
       "%.s.v.y + %.s.a ^ %.s.t[1] - uint(%.k + int(%.f) + int(%.b))",
       "Nest($!S, $!int, $!float, $!bool)",
       {{"S", ".s"}, {"int", ".k"}, {"float", ".f"}, {"bool", ".b"}}},
  };
  return kTypes;
}

}  // namespace spvopt::fuzz::general
