// Under this model, accesses to a tile must not be private, and barriers must make them available and visible.
// common-flags: --workgroup-min-reuse=8
// run: data=u32 groups=2
// want: loads/32
// check: OpControlBarrier %uint_2 %uint_2 %uint_24840
// check: OpLoad .* NonPrivatePointer
// check: OpStore .* NonPrivatePointer
#version 450
#pragma use_vulkan_memory_model
#extension GL_KHR_memory_scope_semantics : require
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer In { uint src[]; };
layout(binding = 1) buffer Out { uint dst[]; };

void main() {
  uint i = gl_GlobalInvocationID.x, sum = 0;
  for (uint j = 0; j < 64; ++j) sum = sum * 3 + src[j];
  dst[i] = sum;
}
