// No test can tell which invocations come to the loop.
// run: groups=2,2 push=32,32,64
// want: no-workgroup
// flags: --remarks
// check-message: not all invocations may reach it
#version 450
layout(local_size_x = 16, local_size_y = 16) in;
layout(binding = 0) readonly buffer A { uint a[]; };
layout(binding = 1) readonly buffer B { uint b[]; };
layout(binding = 2) buffer C { uint c[]; };
layout(push_constant) uniform Shape { uint m, n, k; };

void main() {
  uint row = gl_GlobalInvocationID.y, col = gl_GlobalInvocationID.x, sum = 0;
  if (c[row * n + col] % 2 == 0) return;
  for (uint i = 0; i < k; ++i) sum = sum * 3 + a[row * k + i] * b[i * n + col];
  c[row * n + col] = sum;
}
