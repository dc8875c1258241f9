// The copy would be dealt out to the wrong number of invocations.
// common-flags: --workgroup-min-reuse=8
// run: data=u32 groups=2 spec=0=24
// want: no-workgroup
// flags: --remarks
// check-message: specialization can change the workgroup size
#version 450
layout(local_size_x = 64, local_size_x_id = 0) in;
layout(binding = 0) readonly buffer In { uint src[]; };
layout(binding = 1) buffer Out { uint dst[]; };

void main() {
  uint i = gl_GlobalInvocationID.x, sum = 0;
  for (uint j = 0; j < 64; ++j) sum = sum * 3 + src[j];
  dst[i] = sum;
}
