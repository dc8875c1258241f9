// The workgroup copies its stretch of the signal and a halo, and clamps each element once, as it copies.
#version 450
#extension GL_EXT_control_flow_attributes : require
layout(local_size_x = 256) in;
layout(binding = 0) readonly buffer In { float signal[]; };
layout(binding = 1) readonly buffer Taps { float weight[33]; };
layout(binding = 2) writeonly buffer Out { float filtered[]; };
layout(push_constant) uniform Shape { int n; };
const int R = 16;
shared float tile[256 + 2 * R];

void main() {
  int i = int(gl_GlobalInvocationID.x), x = int(gl_LocalInvocationID.x);
  if (n <= 0) return;
  float own = signal[clamp(i - R, 0, n - 1)], halo = x < 2 * R ? signal[min(i - R + 256, n - 1)] : 0.0;
  tile[x] = own;
  if (x < 2 * R) tile[x + 256] = halo;
  barrier();
  if (i >= n) return;
  float sum = 0.0;
  [[unroll]] for (int t = 0; t <= 2 * R; ++t) sum += weight[t] * tile[x + t];
  filtered[i] = sum;
}
