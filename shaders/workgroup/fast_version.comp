// The tiles run without checks: four loads, then their stores between two barriers, then 32 unrolled trips. The original
// loop takes the remainder, and a clone of it the edge workgroups. The runs lie on both sides of each part of the test.
// check-count: 3 OpLoopMerge
// check-count: 2 OpControlBarrier
// check-not: OpAtomic
// check: OpLoopMerge
// check-then: OpAccessChain .*StorageBuffer
// check-not-between: OpStore
// check-then: OpControlBarrier
// check-not-between: OpLoad
// check-then: OpControlBarrier
// check-not-between: OpBranchConditional
// check-then: OpLoopMerge
// run: push=16,16,31
// want: same-traffic
// run: push=16,16,32 buffer=0=512xu32=random buffer=1=512xu32=random
// want: loads/16 in-bounds
// run: push=16,16,33 buffer=0=528xu32=random buffer=1=528xu32=random
// want: loads/10 in-bounds
// run: push=15,16,64
// want: same-traffic
// run: push=16,15,64
// want: same-traffic
#version 450
layout(local_size_x = 16, local_size_y = 16) in;
layout(binding = 0) readonly buffer A { uint a[]; };
layout(binding = 1) readonly buffer B { uint b[]; };
layout(binding = 2) buffer C { uint c[]; };
layout(push_constant) uniform Shape { uint m, n, k; };

void main() {
  uint row = gl_GlobalInvocationID.y, col = gl_GlobalInvocationID.x, sum = 0;
  if (row >= m || col >= n) return;
  for (uint i = 0; i < k; ++i) sum = sum * 3 + a[row * k + i] * b[i * n + col];
  c[row * n + col] = sum;
}
