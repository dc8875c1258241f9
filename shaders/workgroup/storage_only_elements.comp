// The module cannot compute with 16-bit numbers, so the tiles hold them as they are after their conversion.
// min-spirv-tools: 2024.1
// run: groups=2,2 push=32,32,64
// want: loads/16
// check-not: OpCapability Int16
// check: OpTypePointer Workgroup %int
#version 450
#extension GL_EXT_shader_16bit_storage : require
layout(local_size_x = 16, local_size_y = 16) in;
layout(binding = 0) readonly buffer A { int16_t a[]; };
layout(binding = 1) readonly buffer B { int16_t b[]; };
layout(binding = 2) buffer C { uint c[]; };
layout(push_constant) uniform Shape { uint m, n, k; };

void main() {
  uint row = gl_GlobalInvocationID.y, col = gl_GlobalInvocationID.x, sum = 0;
  if (row >= m || col >= n) return;
  for (uint i = 0; i < k; ++i) sum = sum * 3 + uint(int(a[row * k + i]) * int(b[i * n + col]));
  c[row * n + col] = sum;
}
