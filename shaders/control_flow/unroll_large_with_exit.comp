// Copies of this loop would each keep their return, so it is left to the driver with its hint.
// run: data=u32 groups=1,1,1
// check: OpLoopMerge .* Unroll
#version 450
#extension GL_EXT_control_flow_attributes : require
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer In { uint src[]; };
layout(binding = 1) buffer Out { uint dst[]; };

void main() {
  uint i = gl_GlobalInvocationID.x;
  [[unroll]] for (uint j = 0; j < 256; ++j) {
    if (j > (src[i] & 7)) return;
    dst[i * 8 + j] = j;
  }
}
