// The odd bins are never stored to, so only half of the tile goes back.
// common-flags: --workgroup-min-reuse=8
// run: data=u32 groups=1
// want: stores/40
// check: OpVariable .* Workgroup
#version 450
layout(local_size_x = 16) in;
layout(binding = 0) readonly buffer In { uint src[]; };
layout(binding = 1) buffer Out { uint dst[]; };

void main() {
  uint i = gl_GlobalInvocationID.x, sum = 0;
  for (uint j = 0; j < 4000; ++j) dst[i * 100 + src[j] % 50 * 2] = j + i;
}
