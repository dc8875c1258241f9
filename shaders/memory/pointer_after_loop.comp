// The pointer of the loop dominates the store after it, but naga cannot carry a pointer out of a loop.
// run: push=3,16000000
// check: OpReturn
// check-then: OpBranchConditional
// check-then: OpAccessChain
// check-next: OpStore
#version 450
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer In { uint src[]; };
layout(binding = 1) buffer Out { uint dst[]; };
layout(push_constant) uniform Shape { uint n, m; };

void main() {
  uint i = gl_GlobalInvocationID.x;
  uint j = 0, sum = 3;
  do {
    atomicAdd(dst[i], 1);
    if (src[j] >= m) return;
  } while (++j < n);
  dst[i] = sum;
}
