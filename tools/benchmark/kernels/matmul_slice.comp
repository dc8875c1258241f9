// One slice of a product that is split along k. The loop runs from `first` to `final`, inclusive.
// measure: long push=64,64,300,20,275 group=1,1 buffers=64*300,300*64,64*64 want=hand
// measure: short push=64,64,16,8,11 group=1,1 buffers=64*16,16*64,64*64
// measure: rest push=64,64,80,5,79 group=1,1 buffers=64*80,80*64,64*64
// measure: edge push=43,37,80,3,72 group=2,2 buffers=43*80,80*37,43*37
// measure: empty push=64,64,80,70,9 group=1,1 buffers=64*80,80*64,64*64
#version 450
layout(local_size_x = 16, local_size_y = 16) in;
layout(binding = 0) readonly buffer A { float a[]; };
layout(binding = 1) readonly buffer B { float b[]; };
layout(binding = 2) writeonly buffer C { float c[]; };
layout(push_constant) uniform Shape { uint M, N, K, first, final; };

void main() {
  uint row = gl_GlobalInvocationID.y, col = gl_GlobalInvocationID.x;
  if (row >= M || col >= N) return;
  float acc = 0.0;
  for (uint k = first; k <= final; ++k) acc += a[row * K + k] * b[k * N + col];
  c[row * N + col] = acc;
}
