// A buffer that nobody would read may be unbound, so it is not copied from. Guards may be uniform, per invocation or late.
// common-flags: --workgroup-min-reuse=8
// run: data=u32 groups=2 push=0,0,1000
// want: same-traffic
// run: data=u32 groups=2 push=1,128,1
// want: same-traffic
// run: data=u32 groups=2 push=1,127,0
// want: loads/1.5
// run: data=u32 groups=2 push=1,128,0
// want: loads/16
#version 450
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer In { uint src[]; };
layout(binding = 1) buffer Out { uint dst[]; };
layout(binding = 2) readonly buffer B { uint b[]; };
layout(binding = 3) readonly buffer C { uint c[]; };
layout(push_constant) uniform Guards { uint useSource, users, firstTrip; };

void main() {
  uint i = gl_GlobalInvocationID.x, sum = 0;
  for (uint j = 0; j < 200; ++j) {
    if (useSource != 0) sum += src[j];
    if (i < users) sum += b[j];
    if (j >= firstTrip) sum += c[j];
    sum *= 3;
  }
  dst[i] = sum + 1;
}
