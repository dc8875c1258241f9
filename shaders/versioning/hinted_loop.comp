// Without its check the loop would be unrolled 256 times, which the budget for growth has no room for.
// check-count: 1 OpLoopMerge
// flags: --remarks
// check-message: budget for growth
#version 450
#extension GL_EXT_control_flow_attributes : require
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer A { uint a[]; };
layout(binding = 1) readonly buffer B { uint b[]; };
layout(binding = 2) buffer C { uint c[]; };
layout(push_constant) uniform Shape { uint m, n, k; };

void main() {
  uint row = gl_GlobalInvocationID.x, sum = 0;
  [[unroll]] for (uint i = 0; i < 256; ++i) {
    if (row * 256 + i >= uint(a.length())) return;
    sum = sum * 3 + a[row * 256 + i];
  }
  c[row] = sum;
}
