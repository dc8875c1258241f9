// Inlining shows a driver this bound, and some would then try to obey the hint. It is not run: Debian 12's lavapipe
// hangs on the input.
// common-flags: --no-copy-to-workgroup
// check-count: 1 OpLoopMerge .* None
// check-count: 1 OpLoopMerge .* Unroll
// flags: -Os
// check-count: 1 OpLoopMerge .* Unroll
#version 450
#extension GL_EXT_control_flow_attributes : require
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer In { uint src[]; };
layout(binding = 1) buffer Out { uint dst[]; };
layout(constant_id = 0) const uint taps = 3;

uint firstEven(uint from, uint limit) {
  [[unroll]] for (uint n = 0; n < limit; ++n) {
    if ((src[from + n] & 1) == 0 || n == 9) return n;
  }
  return 0;
}

void main() {
  uint i = gl_GlobalInvocationID.x, sum = firstEven(i, 100000);
  [[unroll]] for (uint n = 0; n < taps; ++n) sum = sum * 3 + src[i + n];
  dst[i] = sum;
}
