// Each index of an unrolled loop is a constant away from the one before, so only the first is multiplied.
// check-count: 1 OpIMul
// run: data=u32 push=5
#version 450
#extension GL_EXT_control_flow_attributes : require
layout(local_size_x = 16) in;
layout(binding = 0) readonly buffer In { uint src[]; };
layout(binding = 1) buffer Out { uint dst[]; };
layout(push_constant) uniform P { uint base; };
void main() {
  uint i = gl_LocalInvocationIndex, bits = 0;
  [[unroll]] for (uint j = 0; j < 4; ++j) bits ^= src[base + (i + j) * 12];
  dst[i] = bits;
}
