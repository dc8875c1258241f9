// The counter of the first loop decides nothing but its end, so copies with a break each would only be larger.
// The counter of the second is an index.
// run: data=u32
// check-count: 1 OpLoopMerge .* Unroll
// check-count: 1 OpShiftRightLogical
// check-count: 3 OpBitwiseXor
#version 450
#extension GL_EXT_control_flow_attributes : require
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer In { uint src[]; };
layout(binding = 1) buffer Out { uint dst[]; };

void main() {
  uint i = gl_GlobalInvocationID.x, bits = src[i];
  [[unroll]] for (uint j = 0; j < 4; ++j) {
    if ((bits & 3) == 0) break;
    bits >>= 1;
  }
  [[unroll]] for (uint j = 0; j < 3; ++j) {
    if ((bits & 7) == 1) break;
    bits ^= src[j];
  }
  dst[i] = bits;
}
