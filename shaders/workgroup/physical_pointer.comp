// A physical pointer has no length. So a tile of it may only hold elements that are surely read.
// common-flags: --workgroup-min-reuse=8
// run: data=u32 groups=2 push=u64=5,100 buffer=5=100xu32=random
// want: in-bounds
// check-count: 1 OpVariable .* Workgroup
// flags: --remarks
// check-message: a physical pointer has no length
#version 450
#extension GL_EXT_buffer_reference : require
layout(local_size_x = 64) in;
layout(buffer_reference) readonly buffer Words { uint at[]; };
layout(binding = 1) buffer Out { uint dst[]; };
layout(push_constant) uniform Shape { Words src; uint n; };

void main() {
  uint i = gl_GlobalInvocationID.x, sum = 0;
  if (i >= n) return;
  for (uint j = 0; j < n; ++j) sum = sum * 3 + (src.at[j] ^ i);
  for (uint j = 0; j < 40; ++j) sum = sum * 3 + src.at[j + (i & 15)];
  dst[i] = sum;
}
