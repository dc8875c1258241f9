// The driver will know this count, so both versions keep it.
// run: buffer=0=1024xu32=random
// run: buffer=0=1023xu32=random
// run: spec=0=9
// check-count: 2 OpULessThan %bool %[0-9]+ %kLength$
#version 450
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer A { uint a[]; };
layout(binding = 1) readonly buffer B { uint b[]; };
layout(binding = 2) buffer C { uint c[]; };
layout(push_constant) uniform Shape { uint m, n, k; };

layout(constant_id = 0) const uint kLength = 16;

void main() {
  uint row = gl_GlobalInvocationID.x, sum = 0;
  for (uint i = 0; i < kLength; ++i) {
    if (row * kLength + i >= uint(a.length())) return;
    sum = sum * 3 + a[row * kLength + i];
  }
  c[row] = sum;
}
