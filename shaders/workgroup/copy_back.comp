// Each invocation counts into bins of its own. The odd bins are never stored to. In the second run, some return early.
// common-flags: --workgroup-min-reuse=8
// run: data=u32 groups=3 push=48,3000
// want: loads/8 stores/32 in-bounds
// run: data=u32 groups=3 push=40,3000
// flags: --remarks
// check-message: of 'Out' \(copied back\)
#version 450
layout(local_size_x = 16) in;
layout(binding = 0) readonly buffer In { uint src[]; };
layout(binding = 1) buffer Out { uint dst[]; };
layout(push_constant) uniform Shape { uint n, count; };

void main() {
  uint i = gl_GlobalInvocationID.x, sum = 0;
  if (i >= n) return;
  for (uint j = 0; j < count; ++j) dst[i * 128 + ((src[j % 64] + i) % 48) * 2] += j;
}
