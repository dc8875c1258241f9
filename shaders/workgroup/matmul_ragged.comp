// Run-time sizes, partial tiles on every side, and an early return before the loop.
// run: data=f32 groups=8,8,1 push=125,119,101
// want: loads/3
// run: data=f32 groups=1,1 push=1,1,1 buffer=0=1xf32=random buffer=1=1xf32=random buffer=2=1xf32
// want: in-bounds
// run: data=f32 groups=1,1 push=15,15,15 buffer=0=225xf32=random buffer=1=225xf32=random buffer=2=225xf32
// want: in-bounds
// run: data=f32 groups=1,1 push=16,16,16 buffer=0=256xf32=random buffer=1=256xf32=random buffer=2=256xf32
// want: in-bounds
// run: data=f32 groups=2,2 push=17,17,17 buffer=0=289xf32=random buffer=1=289xf32=random buffer=2=289xf32
// want: in-bounds
// run: data=f32 groups=7,7 push=100,100,100 buffer=0=10000xf32=random buffer=1=10000xf32=random buffer=2=10000xf32
// want: in-bounds
// flags: --no-copy-to-workgroup
// want: no-workgroup
// flags: -Os
// want: no-workgroup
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
  for (uint i = 0; i < k; ++i) sum += a[row * k + i] * b[i * n + col];
  c[row * n + col] = sum;
}
