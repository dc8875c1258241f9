// The guard stands in a loop that all invocations repeat together, so that loop is versioned with it.
// run: groups=2,2 push=32,32,64
// want: loads/12
// run: groups=2,2 push=30,32,40
#version 450
layout(local_size_x = 16, local_size_y = 16) in;
layout(binding = 0) readonly buffer A { uint a[]; };
layout(binding = 1) readonly buffer B { uint b[]; };
layout(binding = 2) buffer C { uint c[]; };
layout(push_constant) uniform Shape { uint m, n, k; };

void main() {
  uint row = gl_GlobalInvocationID.y, col = gl_GlobalInvocationID.x, sum = 0;
  for (uint batch = 0; batch < 3; ++batch) {
    if (row + batch >= m + 2) return;
    for (uint i = 0; i < k; ++i) sum = sum * 3 + a[(batch * m + row) * k + i] * b[i * n + col];
    c[row * n + col] += sum;
  }
}
