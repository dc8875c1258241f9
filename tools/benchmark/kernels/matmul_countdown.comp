// The loop counts down to zero.
// measure: long push=64,64,256 group=1,1 buffers=64*256,256*64,64*64 want=hand
// measure: short push=64,64,4 group=1,1 buffers=64*4,4*64,64*64
// measure: rest push=64,64,75 group=1,1 buffers=64*75,75*64,64*64
// measure: edge push=43,37,70 group=2,2 buffers=43*70,70*37,43*37
#version 450
layout(local_size_x = 16, local_size_y = 16) in;
layout(binding = 0) readonly buffer A { float a[]; };
layout(binding = 1) readonly buffer B { float b[]; };
layout(binding = 2) writeonly buffer C { float c[]; };
layout(push_constant) uniform Shape { int M, N, K; };

void main() {
  int row = int(gl_GlobalInvocationID.y), col = int(gl_GlobalInvocationID.x);
  if (row >= M || col >= N) return;
  float acc = 0.0;
  for (int k = K - 1; k >= 0; k--) acc += a[row * K + k] * b[k * N + col];
  c[row * N + col] = acc;
}
