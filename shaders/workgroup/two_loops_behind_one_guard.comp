// Both loops are tiled in one version of the code behind the guard, and share their arrays. One counts down, and the other
// tests at its end.
// run: groups=3,2 push=32,40,97
// want: loads/3
// run: groups=1,1 push=16,16,1
// check-count: 4 OpControlBarrier
// check-count: 2 OpVariable .* Workgroup
#version 450
layout(local_size_x = 16, local_size_y = 16) in;
layout(binding = 0) readonly buffer A { uint a[]; };
layout(binding = 1) readonly buffer B { uint b[]; };
layout(binding = 2) buffer C { uint c[]; };
layout(push_constant) uniform Shape { uint m, n, k; };

void main() {
  uint row = gl_GlobalInvocationID.y, col = gl_GlobalInvocationID.x, sum = 0;
  if (row < m && col < n) {
    for (int i = int(k) - 1; i >= 0; --i) sum = sum * 3 + a[row * k + i] * b[i * n + col];
    uint j = 0;
    do sum = sum * 5 + (a[row * k + j] ^ b[j * n + col]); while (++j < k);
    c[row * n + col] = sum;
  }
}
