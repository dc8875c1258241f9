// The pitch differs between invocations, so two versions of the loop would split the subgroup that adds.
// run: push=20
// check-not: DontUnroll
#version 450
#extension GL_KHR_shader_subgroup_arithmetic : require
layout(local_size_x = 8) in;
layout(binding = 0) readonly buffer In { uint src[]; };
layout(binding = 1) buffer Out { uint dst[]; };
layout(push_constant) uniform Shape { uint n; };

void main() {
  uint i = gl_GlobalInvocationID.x * 8, pitch = src[i] & 3;
  for (uint j = 0; j < n; ++j) {
    dst[i] += subgroupAdd(src[i + j]);
    dst[i + pitch] *= 3;
  }
}
