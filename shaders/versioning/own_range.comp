// Each invocation has its own range, as a row of a sparse matrix does. It gets its own test, and no strips of four.
// run: buffer=1=100xu32=random
// want: in-bounds
// flags: --remarks
// check-message: versioned without 1 check$
#version 450
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer A { uint a[]; };
layout(binding = 1) readonly buffer B { uint b[]; };
layout(binding = 2) buffer C { uint c[]; };
layout(push_constant) uniform Shape { uint m, n, k; };

void main() {
  uint row = gl_GlobalInvocationID.x, sum = 0;
  for (uint i = a[row] % 64, end = a[row + 1] % 128; i < end; ++i) {
    if (i >= uint(b.length())) break;
    sum = sum * 3 + b[i];
  }
  c[row] = sum;
}
