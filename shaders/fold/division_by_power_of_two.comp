// Only a division by powers of two becomes a product, and only if their reciprocals are normal numbers.
// run: data=f32
// check-count: 2 OpFMul
// check-count: 2 OpFDiv
#version 450
layout(local_size_x = 16) in;
layout(binding = 0) readonly buffer In { vec2 src[]; };
layout(binding = 1) buffer Out { vec2 dst[][3]; };
void main() {
  uint i = gl_LocalInvocationIndex;
  dst[i][0] = src[i] / vec2(-4, 0.125);
  dst[i][1] = src[i] / vec2(4, 3);
  dst[i][2] = vec2(src[i].x / 8.0, src[i].y / 1.7014118346046923e38);
}
