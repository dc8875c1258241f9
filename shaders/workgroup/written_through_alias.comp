// The store reaches the source under another name, in the trip before. The barrier does not order buffers.
// common-flags: --workgroup-min-reuse=8
// run: data=u32 groups=1
// want: no-workgroup
#version 450
layout(local_size_x = 64) in;
layout(binding = 0) buffer Data { uint data[]; };
layout(binding = 0) buffer Alias { uint alias[]; };
layout(binding = 1) buffer Out { uint dst[]; };

void main() {
  uint i = gl_GlobalInvocationID.x, sum = 0;
  for (uint round = 0; round < 3; ++round) {
    barrier();
    for (uint j = 0; j < 64; ++j) sum = sum * 3 + data[i + (j & 3) * 64];
    alias[i] = sum;
  }
  dst[i] = sum;
}
