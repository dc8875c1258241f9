// The loop over tiles must end when the last invocation has left, long before its counter would.
// common-flags: --workgroup-min-reuse=8
// run: data=u32 groups=2 push=4000000000
// want: loads/8
#version 450
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer In { uint src[]; };
layout(binding = 1) buffer Out { uint dst[]; };
layout(push_constant) uniform Shape { uint n; };

void main() {
  uint i = gl_GlobalInvocationID.x, sum = 0;
  uint j = 0;
  for (; j < n; ++j) {
    sum += src[j] & 3;
    if (sum > 100 + i) break;
  }
  dst[i] = j;
}
