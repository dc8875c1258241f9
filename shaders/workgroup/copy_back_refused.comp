// The first region is the same in every workgroup, and the second is read again after its loop.
// common-flags: --workgroup-min-reuse=8
// run: data=u32 groups=1
// flags: --remarks
// check-message: 'Out' is not copied .* other workgroups may be writing it
// check-message: 'Later' is not copied .* also accessed outside this region
#version 450
layout(local_size_x = 16) in;
layout(binding = 0) readonly buffer In { uint src[]; };
layout(binding = 1) buffer Out { uint dst[]; };
layout(binding = 2) buffer Later { uint later[]; };

void main() {
  uint i = gl_GlobalInvocationID.x, sum = 0;
  for (uint j = 0; j < 3000; ++j) dst[gl_LocalInvocationID.x * 100 + src[j] % 100] += j;
  for (uint j = 0; j < 3000; ++j) later[i * 100 + src[j] % 100] += j;
  later[i * 100] ^= later[i * 100 + 1];
}
