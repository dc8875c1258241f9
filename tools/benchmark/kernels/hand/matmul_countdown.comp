// Whole tiles from the far end, each walked backwards, then the original loop for whatever is left.
#version 450
#extension GL_EXT_control_flow_attributes : require
layout(local_size_x = 16, local_size_y = 16) in;
layout(binding = 0) readonly buffer A { float a[]; };
layout(binding = 1) readonly buffer B { float b[]; };
layout(binding = 2) writeonly buffer C { float c[]; };
layout(push_constant) uniform Shape { int M, N, K; };
const int T = 32;
shared float ta[16][T], tb[T][16];

void main() {
  int row = int(gl_GlobalInvocationID.y), col = int(gl_GlobalInvocationID.x);
  int x = int(gl_LocalInvocationID.x), y = int(gl_LocalInvocationID.y);
  ivec2 last = ivec2(gl_WorkGroupID.xy) * 16 + 15;
  float acc = 0.0;
  int k = K - 1;
  if (K >= T && last.y < M && last.x < N) {
    for (int ia = row * K + K - T + x, ib = (K - T + y) * N + col; k >= T - 1; k -= T, ia -= T, ib -= T * N) {
      float a0 = a[ia], a1 = a[ia + 16];
      float b0 = b[ib], b1 = b[ib + 16 * N];
      ta[y][x] = a0; ta[y][x + 16] = a1;
      tb[y][x] = b0; tb[y + 16][x] = b1;
      barrier();
      [[unroll]] for (int t = T - 1; t >= 0; --t) acc += ta[y][t] * tb[t][x];
      barrier();
    }
  }
  if (row >= M || col >= N) return;
  for (; k >= 0; k--) acc += a[row * K + k] * b[k * N + col];
  c[row * N + col] = acc;
}
