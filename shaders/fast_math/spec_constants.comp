// A specialization constant is no zero and no known factor, whatever its default is.
// run: data=f32 spec=0=3.0 spec=1=8.0
// flags: --fast-math
// check-count: 1 OpFDiv
// check-count: 1 OpDot
#version 450
layout(local_size_x = 16) in;
layout(constant_id = 0) const float kZero = 0.0;
layout(constant_id = 1) const float kTwo = 2.0;
layout(binding = 0) readonly buffer In { vec2 src[]; };
layout(binding = 1) buffer Out { float dst[][5]; };
void main() {
  uint i = gl_LocalInvocationIndex;
  vec2 v = src[i];
  dst[i] = float[](v.x + kZero, v.x * kZero, (v.x * kTwo) * 3.0, v.x / kTwo, dot(v, vec2(kZero, 1)));
}
