// The loop stages its data itself, so it gets no second set of tiles and barriers.
// run: data=u32 push=256
// check-count: 2 OpControlBarrier
// want: same-traffic
// flags: --workgroup-min-reuse=8
// want: loads/8
#version 450
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer In { uint src[]; };
layout(binding = 1) writeonly buffer Out { uint dst[]; };
layout(push_constant) uniform Shape { uint n; };
shared uint staged[64];
void main() {
  uint i = gl_LocalInvocationIndex, sum = 0;
  for (uint j = 0; j < n; ++j) {
    staged[i] = src[j + i];
    barrier();
    sum += staged[63 - i];
    barrier();
  }
  dst[i] = sum;
}
