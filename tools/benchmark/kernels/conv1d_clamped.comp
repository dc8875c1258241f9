// A filter of 33 taps that repeats the ends of the signal, by min and max.
// measure: long push=1024 group=1 buffers=1024,33,1024 want=hand
// measure: short push=4 buffers=4,33,4
// measure: corner push=1024 buffers=1024,33,1024
// measure: edge push=600 group=2 buffers=600,33,600
#version 450
layout(local_size_x = 256) in;
layout(binding = 0) readonly buffer In { float signal[]; };
layout(binding = 1) readonly buffer Taps { float weight[33]; };
layout(binding = 2) writeonly buffer Out { float filtered[]; };
layout(push_constant) uniform Shape { int n; };
const int R = 16;

void main() {
  int i = int(gl_GlobalInvocationID.x);
  if (i >= n) return;
  float sum = 0.0;
  for (int t = 0; t <= 2 * R; ++t) sum += weight[t] * signal[min(max(i + t - R, 0), n - 1)];
  filtered[i] = sum;
}
