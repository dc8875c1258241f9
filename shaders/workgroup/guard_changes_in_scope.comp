// Whether the buffer is read depends on an atomic. A tile would fit and pay, so neither capacity nor reuse is blamed.
// common-flags: --workgroup-min-reuse=8
// run: data=u32 groups=2
// flags: --require-workgroup-copy --remarks
// check-message: whether it is read depends on a guard
// check-not: OpControlBarrier
#version 450
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer In { uint src[]; };
layout(binding = 1) buffer Out { uint dst[]; };
layout(binding = 2) buffer Tickets { uint tickets[]; };

void main() {
  uint i = gl_GlobalInvocationID.x, sum = 0;
  for (uint j = 0; j < 5000; ++j)
    if (atomicAdd(tickets[i], 1) % 2 == 0) sum = sum * 3 + src[j];
  dst[i] = sum;
}
