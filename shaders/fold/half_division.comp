// A 16-bit float divided by a constant stays a division, as the reciprocal would round. Two constants fold.
// run: data=f32
// check-count: 2 OpFDiv
// check-not: OpFMul
#version 450
#extension GL_EXT_shader_explicit_arithmetic_types_float16 : require
layout(local_size_x = 16) in;
layout(binding = 0) buffer Data { vec4 data[]; };
void main() {
  f16vec2 x = f16vec2(data[gl_LocalInvocationIndex].xy);
  float16_t one = 1.0hf, three = 3.0hf, four = 4.0hf;
  data[gl_LocalInvocationIndex] = vec4(x / f16vec2(three, four), x.x / three / one, three / four);
}
