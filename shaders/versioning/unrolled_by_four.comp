// Four trips read neighbours, which a driver joins. The runs leave each remainder.
// run: push=0,0,8
// run: push=0,0,9
// run: push=0,0,10
// run: push=0,0,11
// run: push=0,0,3
// check-count: 5 OpIMul %uint %[0-9]+ %uint_3$
// flags: --remarks
// check-message: unrolled by 4
#version 450
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer A { uint a[]; };
layout(binding = 1) readonly buffer B { uint b[]; };
layout(binding = 2) buffer C { uint c[]; };
layout(push_constant) uniform Shape { uint m, n, k; };

void main() {
  uint row = gl_GlobalInvocationID.x, sum = 0;
  for (uint i = 0; i < k; ++i) sum = sum * 3 + a[row * k + i];
  c[row] = sum;
}
