// An exit depends on loaded data, so the loop cannot run in strips.
// common-flags: --workgroup-min-reuse=8
// run: data=u32 groups=2 push=4000000000
// want: no-workgroup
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
