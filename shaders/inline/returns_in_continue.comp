// Both arms of the helper return, which leaves a dead end that a continue construct may not hold.
// run: data=u32 groups=1,1,1
// want: no-calls no-locals
// flags: --inline
// want: no-calls
#version 450
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer In { uint src[]; };
layout(binding = 1) buffer Out { uint dst[]; };

uint stride(uint x) {
  if ((x & 1) == 0) { return (src[x & 63] & 1) + 1; } else { return 3; }
}
void main() {
  uint i = gl_GlobalInvocationID.x, sum = 0;
  for (uint j = 0; j < 9; j += stride(sum)) sum += src[i + j];
  dst[i] = sum;
}
