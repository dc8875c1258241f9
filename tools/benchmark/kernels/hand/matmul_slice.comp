// Whole tiles where the workgroup lies inside the output, then the original loop for whatever is left.
#version 450
#extension GL_EXT_control_flow_attributes : require
layout(local_size_x = 16, local_size_y = 16) in;
layout(binding = 0) readonly buffer A { float a[]; };
layout(binding = 1) readonly buffer B { float b[]; };
layout(binding = 2) writeonly buffer C { float c[]; };
layout(push_constant) uniform Shape { uint M, N, K, first, final; };
const int T = 32;
shared float ta[16][T], tb[T][16];

void main() {
  uint row = gl_GlobalInvocationID.y, col = gl_GlobalInvocationID.x;
  uint x = gl_LocalInvocationID.x, y = gl_LocalInvocationID.y, k = first;
  uvec2 last = gl_WorkGroupID.xy * 16 + 15;
  float acc = 0.0;
  if (first <= final && final - first >= T - 1 && last.y < M && last.x < N) {
    uint end = first + (final - first + 1) / T * T;
    for (uint ia = row * K + k + x, ib = (k + y) * N + col; k < end; k += T, ia += T, ib += T * N) {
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
  for (; k <= final; ++k) acc += a[row * K + k] * b[k * N + col];
  c[row * N + col] = acc;
}
