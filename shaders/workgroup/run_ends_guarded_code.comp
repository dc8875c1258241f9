// The straight-line scope and the guarded code around it end at the same place.
// common-flags: --workgroup-min-reuse=2
// run: groups=2 push=100,3
// want: loads/1.5
#version 450
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer In { uint src[]; };
layout(binding = 1) buffer Out { uint dst[]; };
layout(push_constant) uniform Shape { uint n, m; };

void main() {
  uint i = gl_GlobalInvocationID.x;
  if (i >= n) return;
  uint sum = i;
  for (uint j = 0; j < m; ++j) sum = sum * sum + j;
  sum += src[i] * 2 + src[i + 1] * 3 + src[i + 2] * 4;
  dst[i] = sum;
}
