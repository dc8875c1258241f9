// The indices are counters. One differs between invocations but has a uniform count, and each trip loads the other's step.
// run: groups=2,2 push=32,32,70,40
// want: loads/6
#version 450
layout(local_size_x = 16, local_size_y = 16) in;
layout(binding = 0) readonly buffer A { uint a[]; };
layout(binding = 1) readonly buffer B { uint b[]; };
layout(binding = 2) buffer C { uint c[]; };
layout(push_constant) uniform Shape { uint m, n, k, pitch; };

void main() {
  uint row = gl_GlobalInvocationID.y, col = gl_GlobalInvocationID.x, sum = 0;
  if (row >= m || col >= n) return;
  for (uint ia = row * k, end = ia + k, ib = col; ia < end; ++ia, ib += pitch) sum = sum * 3 + a[ia] * b[ib];
  c[row * n + col] = sum;
}
