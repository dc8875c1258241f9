// Each invocation counts into bins of its own, and some return early. The odd bins are never stored to.
// common-flags: --workgroup-min-reuse=8
// run: data=u32 groups=3 push=40
// want: loads/8 stores/32 in-bounds
// flags: --remarks
// check-message: of 'Out' \(copied back\)
#version 450
layout(local_size_x = 16) in;
layout(binding = 0) readonly buffer In { uint src[]; };
layout(binding = 1) buffer Out { uint dst[]; };
layout(push_constant) uniform Shape { uint n; };

void main() {
  uint i = gl_GlobalInvocationID.x, sum = 0;
  if (i >= n) return;
  for (uint j = 0; j < 4000; ++j) {
    if (j == 3000 + 2 * i) return;
    dst[i * 128 + ((src[j] + i) % 48) * 2] += j;
  }
}
