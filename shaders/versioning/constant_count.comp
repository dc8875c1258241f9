// Both versions keep their constant count.
// run: buffer=0=1024xu32=random
// want: in-bounds
// run: buffer=0=1023xu32=random
// want: in-bounds
// check-count: 2 OpULessThan %bool %[0-9]+ %uint_16$
#version 450
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer A { uint a[]; };
layout(binding = 1) readonly buffer B { uint b[]; };
layout(binding = 2) buffer C { uint c[]; };
layout(push_constant) uniform Shape { uint m, n, k; };

void main() {
  uint row = gl_GlobalInvocationID.x, sum = 0;
  for (uint i = 0; i < 16; ++i) {
    if (row * 16 + i >= uint(a.length())) return;
    sum = sum * 3 + a[row * 16 + i];
  }
  c[row] = sum;
}
