// A physical pointer has no length. Only the elements that would be read may be copied.
// common-flags: --workgroup-min-reuse=8
// run: data=u32 groups=2 push=u64=5,100 buffer=5=100xu32=random
// check: OpVariable .* Workgroup
#version 450
#extension GL_EXT_buffer_reference : require
layout(local_size_x = 64) in;
layout(buffer_reference) readonly buffer Words { uint at[]; };
layout(binding = 1) buffer Out { uint dst[]; };
layout(push_constant) uniform Shape { Words src; uint n; };

void main() {
  uint i = gl_GlobalInvocationID.x, sum = 0;
  if (i >= n) return;
  for (uint j = 0; j < n; ++j)
    if (j % 2 == 1) sum = sum * 3 + (src.at[j] ^ i);
  dst[i] = sum;
}
