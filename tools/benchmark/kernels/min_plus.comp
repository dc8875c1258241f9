// One step of all-pairs shortest paths: the min-plus square of a matrix, which is both operands.
// measure: long push=256 group=1,2 data=u32 buffers=256*256,256*256 want=hand
// measure: short push=4 data=u32 buffers=4*4,4*4
// measure: rest push=75 group=1,2 data=u32 buffers=75*75,75*75
// measure: edge push=70 group=4,4 data=u32 buffers=70*70,70*70
#version 450
layout(local_size_x = 16, local_size_y = 16) in;
layout(binding = 0) readonly buffer In { uint dist[]; };
layout(binding = 1) writeonly buffer Out { uint next[]; };
layout(push_constant) uniform Graph { uint n; };

void main() {
  uint from = gl_GlobalInvocationID.y, to = gl_GlobalInvocationID.x;
  if (max(from, to) >= n) return;
  uint best = dist[from * n + to];
  for (uint via = 0; via < n; via++) {
    uint detour = dist[from * n + via] + dist[via * n + to];
    if (detour < best) best = detour;
  }
  next[from * n + to] = best;
}
