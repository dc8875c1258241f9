// One test frees the strips of their check. With a short buffer, the last rows end early, after the same stores.
// run: push=0,0,9 buffer=0=576xu32=random
// want: in-bounds
// run: push=0,0,9 buffer=0=575xu32=random
// want: in-bounds
// run: push=0,0,7
// run: push=0,0,0 writes-nothing
// The first row starts just below 2^32, and so fails at once, although its last index is small.
// run: push=4294967292,0,16
// want: in-bounds
// check-count: 2 OpLoopMerge
// check: OpLoopMerge
// check-not-between: OpReturn|OpArrayLength
// check-then: OpLoopMerge
// check-then: OpReturn
// flags: --remarks
// check-message: versioned without 1 check
// flags: -Os
// check-count: 1 OpLoopMerge
#version 450
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer A { uint a[]; };
layout(binding = 1) readonly buffer B { uint b[]; };
layout(binding = 2) buffer C { uint c[]; };
layout(push_constant) uniform Shape { uint m, n, k; };

void main() {
  uint row = gl_GlobalInvocationID.x, sum = 0;
  for (uint i = 0; i < k; ++i) {
    if (m + row * k + i >= uint(a.length())) return;
    c[row] = sum = sum * 3 + a[m + row * k + i];
    c[64 + row * 16 + i] = i;
  }
}
