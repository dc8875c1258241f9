// A counter that steps over its limit and wraps runs on. Its trips must not be counted as if it stopped.
// common-flags: --no-copy-to-workgroup
// run: push=2147483600,2147483647,0
// run: push=-20,20,0
// run: push=20,-20,0
// flags: --remarks
// check-message: versioned without 1 check
#version 450
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer A { uint a[]; };
layout(binding = 1) readonly buffer B { uint b[]; };
layout(binding = 2) buffer C { uint c[]; };
layout(push_constant) uniform Shape { int first, last, unused; };

void main() {
  uint row = gl_GlobalInvocationID.x, sum = 0;
  for (int i = first; i <= last; i += 3) {
    if (uint(i - first) >= 90) break;
    sum = sum * 3 + a[row + uint(i - first)];
  }
  c[row] = sum + 1;
}
