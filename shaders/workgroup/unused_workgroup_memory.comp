// A variable that stays in the interface takes up its room, even if no code uses it.
// common-flags: --workgroup-min-reuse=8
// run: data=u32 groups=2 push=100
// flags: --preserve-interface --remarks
// check-message: and 0 are available
// check-not: OpControlBarrier
#version 450
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer In { uint src[]; };
layout(binding = 1) buffer Out { uint dst[]; };
layout(push_constant) uniform Shape { uint n; };
shared uint scratch[4096];

void main() {
  uint i = gl_GlobalInvocationID.x, sum = 0;
  for (uint j = 0; j < n; ++j) sum = sum * 3 + (src[j] ^ i);
  dst[i] = sum;
}
