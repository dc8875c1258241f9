// A lower-triangular matrix times a dense one. The trip count differs from row to row.
// measure: long push=256,64 group=1,15 buffers=256*256,256*64,256*64
// measure: short push=4,64 group=1 buffers=4*4,4*64,4*64
// measure: corner push=64,64 buffers=64*64,64*64,64*64
// measure: edge push=75,37 group=2,4 buffers=75*75,75*37,75*37
#version 450
layout(local_size_x = 16, local_size_y = 16) in;
layout(binding = 0) readonly buffer A { float a[]; };
layout(binding = 1) readonly buffer B { float b[]; };
layout(binding = 2) writeonly buffer C { float c[]; };
layout(push_constant) uniform Shape { uint M, N; };

void main() {
  uint row = gl_GlobalInvocationID.y, col = gl_GlobalInvocationID.x;
  if (row >= M || col >= N) return;
  float acc = 0.0;
  for (uint k = 0; k <= row; ++k) acc += a[row * M + k] * b[k * N + col];
  c[row * N + col] = acc;
}
