// An integer product whose operands have zero points.
// measure: long push=64,64,256,3,-2 group=1,1 buffers=64*256,256*64,64*64 data=i32 want=hand
// measure: short push=64,64,4,3,-2 group=1,1 buffers=64*4,4*64,64*64 data=i32
// measure: rest push=64,64,75,3,-2 group=1,1 buffers=64*75,75*64,64*64 data=i32
// measure: edge push=43,37,70,3,-2 group=2,2 buffers=43*70,70*37,43*37 data=i32
#version 450
layout(local_size_x = 16, local_size_y = 16) in;
layout(binding = 0) readonly buffer A { int a[]; };
layout(binding = 1) readonly buffer B { int b[]; };
layout(binding = 2) writeonly buffer C { int c[]; };
layout(push_constant) uniform Shape { uint M, N, K; int zeroA, zeroB; };

void main() {
  uint row = gl_GlobalInvocationID.y, col = gl_GlobalInvocationID.x;
  if (row >= M || col >= N) return;
  int acc = 0;
  for (uint k = 0; k != K; ++k) acc += (a[row * K + k] - zeroA) * (b[k * N + col] - zeroB);
  c[row * N + col] = acc >> 2;
}
