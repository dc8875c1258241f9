// The index of the descriptor is uniform on each trip, but not after invocations have left on different trips. So the
// read after the loop must stay with the copy.
// check: OpVariable .* Function
#version 450
layout(local_size_x = 64) in;
layout(binding = 0) uniform Material { vec4 colors[16]; } materials[4];
layout(binding = 1) buffer Out { vec4 dst[]; };
void main() {
  uint id = gl_GlobalInvocationID.x;
  vec4 colors[16];
  uint i = 0;
  do {
    colors = materials[i].colors;
  } while (i++ < id % 4);
  dst[id] = colors[id % 16];
}
