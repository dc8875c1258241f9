// The limit of the second guard lies in a buffer that only those who pass the first guard read, so the test reads it no
// sooner. That buffer is too short in the second run.
// run: groups=1,1 push=16,16,64 buffer=3=5xu32=0,0,0,0,16
// want: loads/12
// run: groups=1,1 push=0,16,64 buffer=3=1xu32=0 short-bindings writes-nothing
// want: same-traffic
#version 450
layout(binding = 3) readonly buffer Limits { uint limits[5]; };
layout(local_size_x = 16, local_size_y = 16) in;
layout(binding = 0) readonly buffer A { uint a[]; };
layout(binding = 1) readonly buffer B { uint b[]; };
layout(binding = 2) buffer C { uint c[]; };
layout(push_constant) uniform Shape { uint m, n, k; };

void main() {
  uint row = gl_GlobalInvocationID.y, col = gl_GlobalInvocationID.x, sum = 0;
  if (row >= m) return;
  if (col >= limits[4]) return;
  for (uint i = 0; i < k; ++i) sum = sum * 3 + a[row * k + i] * b[i * n + col];
  c[row * n + col] = sum;
}
