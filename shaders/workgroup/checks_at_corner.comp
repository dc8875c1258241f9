// A buffer that is one element short fails the test, and the last invocation then leaves where it always did.
// run: push=16,16,64 buffer=0=1024xu32=random buffer=1=1024xu32=random
// want: loads/16 in-bounds
// run: push=16,16,64 buffer=0=1023xu32=random buffer=1=1024xu32=random
// want: same-traffic
// run: push=16,16,64 buffer=0=1024xu32=random buffer=1=1023xu32=random
// want: same-traffic
// With this pitch the last corner wraps to a small index, though the trips before it are out of range.
// run: push=16,68174085,64 buffer=1=1024xu32=random
// want: same-traffic
#version 450
layout(local_size_x = 16, local_size_y = 16) in;
layout(binding = 0) readonly buffer A { uint a[]; };
layout(binding = 1) readonly buffer B { uint b[]; };
layout(binding = 2) buffer C { uint c[]; };
layout(push_constant) uniform Shape { uint m, n, k; };

void main() {
  uint row = gl_GlobalInvocationID.y, col = gl_GlobalInvocationID.x, sum = 0;
  for (uint i = 0; i < k; ++i) {
    if (row * k + i >= a.length() || i * n + col >= b.length()) break;
    sum = sum * 3 + a[row * k + i] * b[i * n + col];
  }
  c[row * m + col] = sum;
}
