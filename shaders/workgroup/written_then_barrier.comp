// A barrier with buffer semantics orders the stores before the copy.
// common-flags: --workgroup-min-reuse=8
// run: data=u32 groups=1
// want: loads/32
#version 450
layout(local_size_x = 64) in;
layout(binding = 0) buffer Data { uint data[]; };
layout(binding = 1) buffer Out { uint dst[]; };

void main() {
  uint i = gl_GlobalInvocationID.x, sum = 0;
  data[i] = i * 7;
  memoryBarrierBuffer();
  barrier();
  for (uint j = 0; j < 64; ++j) sum = sum * 3 + data[j];
  dst[i] = sum;
}
