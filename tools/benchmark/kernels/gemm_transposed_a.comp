// BLAS's C = alpha * transpose(A) * B + beta * C.
// measure: long push=64,64,256,2.0,0.5 group=1,1 buffers=64*256,256*64,64*64 want=hand
// measure: short push=64,64,4,2.0,0.5 group=1,1 buffers=64*4,4*64,64*64
// measure: rest push=64,64,75,2.0,0.5 group=1,1 buffers=64*75,75*64,64*64
// measure: edge push=43,37,70,2.0,0.5 group=2,2 buffers=43*70,70*37,43*37
#version 450
layout(local_size_x = 16, local_size_y = 16) in;
layout(binding = 0) readonly buffer A { float a[]; };
layout(binding = 1) readonly buffer B { float b[]; };
layout(binding = 2) buffer C { float c[]; };
layout(push_constant) uniform Shape { uint M, N, K; float alpha, beta; };

void main() {
  uint row = gl_GlobalInvocationID.y, col = gl_GlobalInvocationID.x;
  if (row >= M || col >= N) return;
  float acc = 0.0;
  for (uint k = 0; k < K; ++k) acc = fma(a[k * M + row], b[k * N + col], acc);
  c[row * N + col] = alpha * acc + beta * c[row * N + col];
}
