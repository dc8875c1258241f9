// An interface that lists a block in workgroup memory allows no plain variable there, even if no code uses the block.
// Debian 12's lavapipe has no explicit layout for workgroup memory.
// common-flags: --workgroup-min-reuse=8
// min-spirv-tools: 2024.1
// run: data=u32 groups=2 push=100
// flags: --preserve-interface --remarks
// check-message: laid out explicitly
// check-not: OpControlBarrier
#version 450
#extension GL_EXT_shared_memory_block : require
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer In { uint src[]; };
layout(binding = 1) buffer Out { uint dst[]; };
layout(push_constant) uniform Shape { uint n; };
shared Scratch { uint words[8]; } scratch;

void main() {
  uint i = gl_GlobalInvocationID.x, sum = 0;
  for (uint j = 0; j < n; ++j) sum = sum * 3 + (src[j] ^ i);
  dst[i] = sum;
}
