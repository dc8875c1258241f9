// Whole tiles where the workgroup lies inside the output, then the original loop for whatever is left.
#version 450
#extension GL_EXT_control_flow_attributes : require
layout(local_size_x = 16, local_size_y = 16) in;
layout(binding = 0) readonly buffer A { vec4 a[]; };
layout(binding = 1) readonly buffer B { vec4 b[]; };
layout(binding = 2) writeonly buffer C { float c[]; };
layout(push_constant) uniform Shape { uint M, N, K; };
const int T = 16;
shared vec4 ta[16][T], tb[T][16];

void main() {
  uint row = gl_GlobalInvocationID.y, col = gl_GlobalInvocationID.x;
  uint x = gl_LocalInvocationID.x, y = gl_LocalInvocationID.y, k = 0;
  uvec2 last = gl_WorkGroupID.xy * 16 + 15;
  float acc = 0.0;
  if (K >= T && last.y < M && last.x < N) {
    for (uint ia = row * K + x, ib = y * N + col; k < K / T * T; k += T, ia += T, ib += T * N) {
      vec4 a0 = a[ia], b0 = b[ib];
      ta[y][x] = a0; tb[y][x] = b0;
      barrier();
      [[unroll]] for (uint t = 0; t < T; ++t) acc += dot(ta[y][t], tb[t][x]);
      barrier();
    }
  }
  if (row >= M || col >= N) return;
  for (; k < K; ++k) acc += dot(a[row * K + k], b[k * N + col]);
  c[row * N + col] = acc;
}
