// All invocations read the same element in each trip. A scalar load or a broadcast serves that, so a tile would only
// add instructions and barriers.
// run: data=u32 push=100
// want: no-workgroup same-traffic
// flags: --remarks
// check-message: all invocations read the same address
// flags: --workgroup-min-reuse=8
// want: loads/32
#version 450
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer In { uint src[]; };
layout(binding = 1) writeonly buffer Out { uint dst[]; };
layout(push_constant) uniform Shape { uint n; };
void main() {
  uint sum = 0;
  for (uint j = 0; j < n; ++j) sum += src[j] ^ gl_LocalInvocationIndex;
  dst[gl_GlobalInvocationID.x] = sum;
}
