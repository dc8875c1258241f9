// A layer of a network with constant sizes that the workgroup does not divide, a bias and a ReLU.
// measure: long group=1,1 buffers=50*300,300*100,50*100,100 want=hand
// measure: edge group=6,3 buffers=50*300,300*100,50*100,100
#version 450
layout(local_size_x = 16, local_size_y = 16) in;
layout(binding = 0) readonly buffer A { float a[]; };
layout(binding = 1) readonly buffer B { float b[]; };
layout(binding = 2) writeonly buffer C { float c[]; };
layout(binding = 3) readonly buffer Bias { float bias[]; };
const uint M = 50, N = 100, K = 300;

void main() {
  uint row = gl_GlobalInvocationID.y, col = gl_GlobalInvocationID.x;
  if (row >= M || col >= N) return;
  float acc = bias[col];
  for (uint k = 0; k < K; ++k) acc += a[row * K + k] * b[k * N + col];
  c[row * N + col] = max(acc, 0.0);
}
