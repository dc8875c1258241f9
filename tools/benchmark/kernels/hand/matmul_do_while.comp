// Whole tiles where the workgroup lies inside the output, then the original loop for whatever is left.
#version 450
#extension GL_EXT_control_flow_attributes : require
layout(local_size_x = 16, local_size_y = 16) in;
layout(binding = 0) readonly buffer A { float a[]; };
layout(binding = 1) readonly buffer B { float b[]; };
layout(binding = 2) writeonly buffer C { float c[]; };
layout(push_constant) uniform Shape { uint M, N, K; };
const int T = 32;
shared float ta[16][T], tb[T][16];

void main() {
  uint row = gl_GlobalInvocationID.y, col = gl_GlobalInvocationID.x;
  uint x = gl_LocalInvocationID.x, y = gl_LocalInvocationID.y, k = 0;
  uvec2 last = gl_WorkGroupID.xy * 16 + 15;
  float acc = 0.0;
  if (K >= T && last.y < M && last.x < N) {
    for (uint ia = row * K + x, ib = y * N + col; k < K / T * T; k += T, ia += T, ib += T * N) {
      float a0 = a[ia], a1 = a[ia + 16];
      float b0 = b[ib], b1 = b[ib + 16 * N];
      ta[y][x] = a0; ta[y][x + 16] = a1;
      tb[y][x] = b0; tb[y + 16][x] = b1;
      barrier();
      [[unroll]] for (uint t = 0; t < T; ++t) acc += ta[y][t] * tb[t][x];
      barrier();
    }
  }
  if (row >= M || col >= N) return;
  if (k == 0 || k < K) {
    do {
      acc += a[row * K + k] * b[k * N + col];
    } while (++k < K);
  }
  c[row * N + col] = acc;
}
