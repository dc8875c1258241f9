// Like terms meet through negations, shifts and products, in vectors and at other widths too.
// check-not: OpSNegate|OpShiftLeftLogical
// check-count: 2 OpIMul
// run: data=u32
#version 450
#extension GL_EXT_shader_explicit_arithmetic_types_int16 : require
layout(local_size_x = 16) in;
layout(binding = 0) readonly buffer In { ivec2 src[][3]; };
layout(binding = 1) buffer Out { ivec2 dst[][3]; };
void main() {
  uint i = gl_LocalInvocationIndex;
  ivec2 a = src[i][0], b = src[i][1], c = src[i][2];
  dst[i][0] = -((a << ivec2(2)) + b) + c - a * 3;
  dst[i][1] = (b + c + a) - (c + 7) - b;
  int16_t x = int16_t(a.x), y = int16_t(b.x);
  dst[i][2].x = int(x * 30000s + y + 30000s + x * 30000s + 30000s);
}
