// Locals that only hold constants get initializers, and equal ones become one. One that changes starts with its first value.
// run: data=u32 groups=1,1,1
// flags: --mem2reg --forward-copies
// check-count: 3 OpVariable \S+ Function
// check-count: 2 OpStore
#version 450
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer In { uint src[]; };
layout(binding = 1) buffer Out { uint dst[]; };
const uint primes[4] = uint[](2, 3, 5, 7);
void main() {
  uint i = gl_GlobalInvocationID.x;
  uvec2 steps[2];
  steps[0] = uvec2(1, 2);
  steps[1].x = 3;
  steps[1].y = 4;
  uint changing[2] = uint[](10, 20);
  uint early = changing[i & 1];
  changing[1] = 30;
  dst[i] = primes[i % 4] * primes[src[i] % 4] + steps[i & 1][i / 2 & 1] + early * changing[i & 1];
}
