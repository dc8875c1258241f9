// Whole tiles where the workgroup lies inside the output, then the original loop for whatever is left.
#version 450
#extension GL_EXT_control_flow_attributes : require
layout(local_size_x = 16, local_size_y = 16) in;
layout(binding = 0) readonly buffer In { uint dist[]; };
layout(binding = 1) writeonly buffer Out { uint next[]; };
layout(push_constant) uniform Graph { uint n; };
const int T = 32;
shared uint ta[16][T], tb[T][16];

void main() {
  uint from = gl_GlobalInvocationID.y, to = gl_GlobalInvocationID.x;
  uint x = gl_LocalInvocationID.x, y = gl_LocalInvocationID.y, via = 0;
  uint best = max(from, to) < n ? dist[from * n + to] : 0;
  if (n >= T && max(gl_WorkGroupID.x, gl_WorkGroupID.y) * 16 + 15 < n) {
    for (uint ia = from * n + x, ib = y * n + to; via < n / T * T; via += T, ia += T, ib += T * n) {
      uint a0 = dist[ia], a1 = dist[ia + 16];
      uint b0 = dist[ib], b1 = dist[ib + 16 * n];
      ta[y][x] = a0; ta[y][x + 16] = a1;
      tb[y][x] = b0; tb[y + 16][x] = b1;
      barrier();
      [[unroll]] for (uint t = 0; t < T; ++t) best = min(best, ta[y][t] + tb[t][x]);
      barrier();
    }
  }
  if (max(from, to) >= n) return;
  if (via < n) {
    do {
      best = min(best, dist[from * n + via] + dist[via * n + to]);
    } while (++via < n);
  }
  next[from * n + to] = best;
}
