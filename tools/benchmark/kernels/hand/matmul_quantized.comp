// Whole tiles where the workgroup lies inside the output, then the original loop for whatever is left.
#version 450
#extension GL_EXT_control_flow_attributes : require
layout(local_size_x = 16, local_size_y = 16) in;
layout(binding = 0) readonly buffer A { int a[]; };
layout(binding = 1) readonly buffer B { int b[]; };
layout(binding = 2) writeonly buffer C { int c[]; };
layout(push_constant) uniform Shape { uint M, N, K; int zeroA, zeroB; };
const int T = 32;
shared int ta[16][T], tb[T][16];

void main() {
  uint row = gl_GlobalInvocationID.y, col = gl_GlobalInvocationID.x;
  uint x = gl_LocalInvocationID.x, y = gl_LocalInvocationID.y, k = 0;
  uvec2 last = gl_WorkGroupID.xy * 16 + 15;
  int acc = 0;
  if (K >= T && last.y < M && last.x < N) {
    for (uint ia = row * K + x, ib = y * N + col; k < K / T * T; k += T, ia += T, ib += T * N) {
      int a0 = a[ia], a1 = a[ia + 16];
      int b0 = b[ib], b1 = b[ib + 16 * N];
      ta[y][x] = a0; ta[y][x + 16] = a1;
      tb[y][x] = b0; tb[y + 16][x] = b1;
      barrier();
      [[unroll]] for (uint t = 0; t < T; ++t) acc += (ta[y][t] - zeroA) * (tb[t][x] - zeroB);
      barrier();
    }
  }
  if (row >= M || col >= N) return;
  for (; k != K; ++k) acc += (a[row * K + k] - zeroA) * (b[k * N + col] - zeroB);
  c[row * N + col] = acc >> 2;
}
