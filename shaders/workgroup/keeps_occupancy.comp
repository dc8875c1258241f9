// Each tile of a workgroup this small would take more than its share of a compute unit's memory.
// run: groups=2 push=0,0,64
// want: no-workgroup
// flags: --remarks
// check-message: would leave room for too few workgroups
// flags: --workgroup-min-reuse=8
// want: loads/8
#version 450
layout(local_size_x = 16) in;
layout(binding = 0) readonly buffer A { uint a[]; };
layout(binding = 1) readonly buffer B { uint b[]; };
layout(binding = 2) buffer C { uint c[]; };
layout(push_constant) uniform Shape { uint m, n, k; };

void main() {
  uint id = gl_GlobalInvocationID.x, sum = 0;
  for (uint i = 0; i < 4096; ++i) sum = sum * 3 + a[(sum + id) & 511];
  c[id] = sum;
}
