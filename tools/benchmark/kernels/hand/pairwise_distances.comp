// Whole tiles of both sets of rows, then the original loop. The rows of tb are padded against bank conflicts.
#version 450
#extension GL_EXT_control_flow_attributes : require
layout(local_size_x = 16, local_size_y = 16) in;
layout(binding = 0) readonly buffer A { float a[]; };
layout(binding = 1) readonly buffer B { float b[]; };
layout(binding = 2) writeonly buffer C { float c[]; };
layout(push_constant) uniform Shape { uint M, N, K; };
const int T = 32;
shared float ta[16][T], tb[16][T + 4];

void main() {
  uint row = gl_GlobalInvocationID.y, col = gl_GlobalInvocationID.x;
  uint x = gl_LocalInvocationID.x, y = gl_LocalInvocationID.y, k = 0;
  uvec2 last = gl_WorkGroupID.xy * 16 + 15;
  float acc = 0.0;
  if (K >= T && last.y < M && last.x < N) {
    for (uint ia = row * K + x, ib = (last.x - 15 + y) * K + x; k < K / T * T; k += T, ia += T, ib += T) {
      float a0 = a[ia], a1 = a[ia + 16];
      float b0 = b[ib], b1 = b[ib + 16];
      ta[y][x] = a0; ta[y][x + 16] = a1;
      tb[y][x] = b0; tb[y][x + 16] = b1;
      barrier();
      [[unroll]] for (uint t = 0; t < T; ++t) {
        float delta = ta[y][t] - tb[x][t];
        acc += delta * delta;
      }
      barrier();
    }
  }
  if (row >= M || col >= N) return;
  for (; k < K; ++k) {
    float delta = a[row * K + k] - b[col * K + k];
    acc += delta * delta;
  }
  c[row * N + col] = sqrt(acc);
}
