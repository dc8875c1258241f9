// Whole tiles, then the original loop. A is read along its rows and transposed into a padded tile.
#version 450
#extension GL_EXT_control_flow_attributes : require
layout(local_size_x = 16, local_size_y = 16) in;
layout(binding = 0) readonly buffer A { float a[]; };
layout(binding = 1) readonly buffer B { float b[]; };
layout(binding = 2) buffer C { float c[]; };
layout(push_constant) uniform Shape { uint M, N, K; float alpha, beta; };
const int T = 32;
shared float ta[16][T + 4], tb[T][16];

void main() {
  uint row = gl_GlobalInvocationID.y, col = gl_GlobalInvocationID.x;
  uint x = gl_LocalInvocationID.x, y = gl_LocalInvocationID.y, k = 0;
  uvec2 last = gl_WorkGroupID.xy * 16 + 15;
  float acc = 0.0;
  if (K >= T && last.y < M && last.x < N) {
    for (uint ia = y * M + last.y - 15 + x, ib = y * N + col; k < K / T * T; k += T, ia += T * M, ib += T * N) {
      float a0 = a[ia], a1 = a[ia + 16 * M];
      float b0 = b[ib], b1 = b[ib + 16 * N];
      ta[x][y] = a0; ta[x][y + 16] = a1;
      tb[y][x] = b0; tb[y + 16][x] = b1;
      barrier();
      [[unroll]] for (uint t = 0; t < T; ++t) acc = fma(ta[y][t], tb[t][x], acc);
      barrier();
    }
  }
  if (row >= M || col >= N) return;
  for (; k < K; ++k) acc = fma(a[k * M + row], b[k * N + col], acc);
  c[row * N + col] = alpha * acc + beta * c[row * N + col];
}
