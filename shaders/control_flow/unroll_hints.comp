// A hinted loop is unrolled with its continue and its break, a nest too. DontUnroll keeps a loop of one trip.
// run: data=u32 groups=1,1,1
// want: no-locals
// check-count: 1 OpLoopMerge
// check: OpLoopMerge .* DontUnroll
// flags: -Os
// check-count: 4 OpLoopMerge
#version 450
#extension GL_EXT_control_flow_attributes : require
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer In { uint src[]; };
layout(binding = 1) buffer Out { uint dst[]; };

void main() {
  uint i = gl_GlobalInvocationID.x, sum = 0, seen[4] = {0, 0, 0, 0};
  int j;
  [[unroll]] for (j = 6; j >= 0; j -= 2) {
    if ((src[i + j] & 3) == 0) continue;
    seen[j / 2] = src[i + j];
    if ((src[i + j] & 7) == 1) break;
  }
  [[unroll]] for (uint a = 0; a < 4; ++a)
    [[unroll]] for (uint b = 0; b <= a; ++b) sum = sum * 3 + seen[b];
  [[dont_unroll]] for (uint a = 0; a < 1; ++a) sum += src[sum & 63];
  dst[i] = sum + j;
}
