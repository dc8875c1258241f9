// The copies choose their descriptor as the loop did.
// flags: --remarks
// check-message: is kept in a local for this loop
// check-count: 2 = OpAccessChain %_ptr_StorageBuffer_uint
// check: NonUniform
#version 450
#extension GL_EXT_nonuniform_qualifier : require
layout(local_size_x = 8) in;
layout(binding = 0) buffer Sums { uint sum; } buffers[];
layout(push_constant) uniform Shape { uint n; };

void main() {
  for (uint j = 0; j < n; ++j) buffers[nonuniformEXT(gl_LocalInvocationIndex)].sum += j;
}
