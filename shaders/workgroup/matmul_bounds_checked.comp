// As Rust compiles slice indexing: each access is checked, and a failed check ends the invocation.
// run: data=f32 groups=8,8,1 push=125,119,101
// want: loads/3
// Both operands end early, so that the checks fail at different trips in different invocations.
// run: data=f32 groups=3,3 push=40,40,40 buffer=0=1210xf32=random buffer=1=1580xf32=random
// want: in-bounds
#version 450
layout(local_size_x = 16, local_size_y = 16) in;
layout(binding = 0) readonly buffer A { float a[]; };
layout(binding = 1) readonly buffer B { float b[]; };
layout(binding = 2) buffer C { float c[]; };
layout(push_constant) uniform Shape { uint m, n, k; };

void main() {
  uint row = gl_GlobalInvocationID.y, col = gl_GlobalInvocationID.x;
  if (row >= m || col >= n) return;
  float sum = 0.0;
  for (uint i = 0; i < k; ++i) {
    uint ia = row * k + i, ib = i * n + col;
    if (ia >= uint(a.length())) return;
    float x = a[ia];
    if (ib >= uint(b.length())) return;
    sum += x * b[ib];
  }
  if (row * n + col < uint(c.length())) c[row * n + col] = sum;
}
