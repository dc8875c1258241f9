// The reference for dxc_buffers.spvasm.
#version 450
layout(local_size_x = 8) in;
layout(binding = 0) buffer Even { uvec2 even[]; };
layout(binding = 1) buffer Odd { uvec2 odd[]; };

#define UPDATE(pairs) { pairs[i].y += 2 * pairs[i].x; atomicAdd(pairs[8].x, pairs.length()); }

void main() {
  uint i = gl_LocalInvocationIndex;
  if (i % 2 == 1) UPDATE(odd) else UPDATE(even)
}
