// Each copy of a relaxed operation is relaxed, once, and nothing else becomes so.
// run: data=u32 groups=1,1,1
// check-not: OpLoopMerge
// check-count: 3 OpBitwiseXor
// check-count: 3 RelaxedPrecision
#version 450
#extension GL_EXT_control_flow_attributes : require
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer In { uint src[]; };
layout(binding = 1) buffer Out { uint dst[]; };

void main() {
  uint i = gl_GlobalInvocationID.x;
  [[unroll]] for (uint j = 0; j < 3; ++j) {
    mediump uint a = src[i + j] & 255u, b = src[i + j + 9] & 255u;
    mediump uint mixed = a ^ b;
    dst[i * 3 + j] = mixed;
  }
}
