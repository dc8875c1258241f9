// Two scopes use one array, in the 2 KiB that the kernel's own memory leaves.
// common-flags: --workgroup-min-reuse=8
// run: data=u32 groups=2
// want: loads/32
// check-count: 2 OpVariable .* Workgroup
#version 450
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer In { uint src[]; };
layout(binding = 1) buffer Out { uint dst[]; };
shared uint own[3584];

void main() {
  uint i = gl_GlobalInvocationID.x, sum = 0;
  own[gl_LocalInvocationID.x * 56] = i;
  barrier();
  for (uint j = 0; j < 400; ++j) sum = sum * 3 + src[j];
  sum += own[(63 - gl_LocalInvocationID.x) * 56];
  for (uint j = 0; j < 500; ++j) sum = sum * 5 + src[1000 + j];
  dst[i] = sum;
}
