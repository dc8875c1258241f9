// The lanes read down a column of the second tile, so its rows of 32 are skewed by one wide load.
// run: groups=2,2 push=32,32,70
// want: loads/6
// check: OpTypeArray %uint %uint_576
// flags: --workgroup-row-skew=0
// check-not: OpTypeArray %uint %uint_576
#version 450
layout(local_size_x = 16, local_size_y = 16) in;
layout(binding = 0) readonly buffer A { uint a[]; };
layout(binding = 1) readonly buffer B { uint b[]; };
layout(binding = 2) buffer C { uint c[]; };
layout(push_constant) uniform Shape { uint m, n, k; };

void main() {
  uint row = gl_GlobalInvocationID.y, col = gl_GlobalInvocationID.x, sum = 0;
  if (row >= m || col >= n) return;
  for (uint i = 0; i < k; ++i) sum = sum * 3 + a[row * k + i] * b[col * k + i];
  c[row * n + col] = sum;
}
