// The first check is of loaded data, the second loop has a subgroup operation, and the third is too short for a test.
// common-flags: --no-copy-to-workgroup
// run: push=0,0,20
// check-count: 3 OpLoopMerge
// flags: --remarks
// check-message: the checks stay
#version 450
#extension GL_KHR_shader_subgroup_arithmetic : require
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer A { uint a[]; };
layout(binding = 1) readonly buffer B { uint b[]; };
layout(binding = 2) buffer C { uint c[]; };
layout(push_constant) uniform Shape { uint m, n, k; };

void main() {
  uint row = gl_GlobalInvocationID.x, sum = 0;
  for (uint i = 0; i < k; ++i) {
    if (a[i] >= uint(b.length()) * 60) break;
    sum += b[a[i] % 64];
  }
  for (uint i = 0; i < k; ++i) {
    if (row + i >= uint(a.length())) return;
    sum += subgroupAdd(a[row + i]);
  }
  for (uint i = 0; i < 4; ++i) {
    if (row + i >= uint(b.length())) return;
    sum = sum * 3 + b[row + i];
  }
  c[row] = sum;
}
