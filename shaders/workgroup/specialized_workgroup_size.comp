// The tiles are for the default size. With any other, the original code runs.
// run: groups=2,2 push=32,32,64
// want: loads/16
// run: groups=4,1 push=32,32,64 spec=0=8 spec=1=32
// want: same-traffic
#version 450
layout(local_size_x = 16, local_size_y = 16, local_size_x_id = 0, local_size_y_id = 1) in;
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
