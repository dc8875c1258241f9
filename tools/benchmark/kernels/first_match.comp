// The first place where a row of A agrees with a column of B. It has a product's reuse, but the data ends the loop.
// measure: long push=64,64,256 group=1,1 buffers=64*256,256*64,u32:64*64
// measure: short push=64,64,4 group=1,1 buffers=64*4,4*64,u32:64*64
// measure: rest push=64,64,75 group=1,1 data=u32 buffers=64*75,75*64,64*64
// measure: edge push=43,37,70 group=2,2 buffers=43*70,70*37,u32:43*37
#version 450
layout(local_size_x = 16, local_size_y = 16) in;
layout(binding = 0) readonly buffer A { uint a[]; };
layout(binding = 1) readonly buffer B { uint b[]; };
layout(binding = 2) writeonly buffer C { uint c[]; };
layout(push_constant) uniform Shape { uint M, N, K; };

void main() {
  uint row = gl_GlobalInvocationID.y, col = gl_GlobalInvocationID.x;
  if (row >= M || col >= N) return;
  uint k = 0;
  while (k < K) {
    if (a[row * K + k] == b[k * N + col]) break;
    k++;
  }
  c[row * N + col] = k;
}
