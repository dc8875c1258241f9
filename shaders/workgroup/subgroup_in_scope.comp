// The invocations that returned must not come back into the subgroup, so only the full workgroup is tiled.
// common-flags: --workgroup-min-reuse=8
// run: data=u32 groups=2 push=100
// want: loads/2
#version 450
#extension GL_KHR_shader_subgroup_arithmetic : require
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer In { uint src[]; };
layout(binding = 1) buffer Out { uint dst[]; };
layout(push_constant) uniform Shape { uint n; };

void main() {
  uint i = gl_GlobalInvocationID.x, sum = 0;
  if (i >= n) return;
  for (uint j = 0; j < 64; ++j) sum = sum * 3 + subgroupAdd(src[j] + i);
  dst[i] = sum;
}
