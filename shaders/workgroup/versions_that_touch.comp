// The straight-line scope ends where the guarded code begins, and its sum passes through both. The second workgroup fails
// both tests.
// common-flags: --workgroup-min-reuse=2
// run: groups=2 push=100,8
// want: loads/1.2
// check-count: 3 OpControlBarrier
#version 450
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer In { uint src[]; };
layout(binding = 1) buffer Out { uint dst[]; };
layout(push_constant) uniform Shape { uint n, m; };

void main() {
  uint i = gl_GlobalInvocationID.x;
  uint first = min(i, n), sum = src[first] + src[first + 1] + src[first + 2];
  if (i < n)
    for (uint j = 0; j < m; ++j) sum += src[j];
  dst[i] = sum;
}
