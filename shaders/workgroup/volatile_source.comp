// Volatile reads must each reach the buffer.
// common-flags: --workgroup-min-reuse=8
// run: data=u32 groups=2,1,1
// want: no-workgroup same-traffic
// flags: --remarks
// check-message: volatile or coherent
#version 450
layout(local_size_x = 64) in;
layout(binding = 0) volatile buffer In { uint src[]; };
layout(binding = 1) buffer Out { uint dst[]; };
void main() {
  uint sum = 0;
  for (uint j = 0; j < 64; ++j) sum = sum * 3 + src[j];
  dst[gl_GlobalInvocationID.x] = sum;
}
