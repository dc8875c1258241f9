// The test subtracts the offset. naga refuses the negation of an unsigned value.
// run: push=20,0
// run: push=20,1 writes-nothing
// check-count: 2 OpLoopMerge
// check-not: OpSNegate
#version 450
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer In { uint src[]; };
layout(binding = 1) buffer Out { uint dst[]; };
layout(push_constant) uniform Shape { uint n, m; };

void main() {
  uint i = gl_GlobalInvocationID.x;
  uint sum = i;
  for (uint j = 0; j < n; ++j) {
    if (j - m >= uint(src.length())) return;
    sum = sum * 3 + src[j - m] * (m - (m + n));
  }
  dst[i] = sum;
}
