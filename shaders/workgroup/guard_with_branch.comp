// The second half of the guard is too costly for a select, so its limit exists only in one arm. The test computes it
// again, once the first half has passed.
// run: groups=2,2 push=32,32,64
// want: loads/12
// run: groups=2,2 push=16,32,64
#version 450
layout(local_size_x = 16, local_size_y = 16) in;
layout(binding = 0) readonly buffer A { uint a[]; };
layout(binding = 1) readonly buffer B { uint b[]; };
layout(binding = 2) buffer C { uint c[]; };
layout(push_constant) uniform Shape { uint m, n, k; };

void main() {
  uint row = gl_GlobalInvocationID.y, col = gl_GlobalInvocationID.x, sum = 0;
  if (row >= m || col >= n * n / m + m / n) return;
  for (uint i = 0; i < k; ++i) sum = sum * 3 + a[row * k + i] * b[i * n + col];
  c[row * 64 + col] = sum;
}
