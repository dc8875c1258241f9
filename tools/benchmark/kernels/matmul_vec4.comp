// Both operands are packed four to an element along k, which K counts.
// measure: long push=64,64,128 group=1,1 buffers=64*128*4,128*64*4,64*64 want=hand
// measure: short push=64,64,2 group=1,1 buffers=64*2*4,2*64*4,64*64
// measure: rest push=64,64,43 group=1,1 buffers=64*43*4,43*64*4,64*64
// measure: edge push=43,37,38 group=2,2 buffers=43*38*4,38*37*4,43*37
#version 450
layout(local_size_x = 16, local_size_y = 16) in;
layout(binding = 0) readonly buffer A { vec4 a[]; };
layout(binding = 1) readonly buffer B { vec4 b[]; };
layout(binding = 2) writeonly buffer C { float c[]; };
layout(push_constant) uniform Shape { uint M, N, K; };

void main() {
  uint row = gl_GlobalInvocationID.y, col = gl_GlobalInvocationID.x;
  if (row >= M || col >= N) return;
  float acc = 0.0;
  for (uint k = 0; k < K; ++k) acc += dot(a[row * K + k], b[k * N + col]);
  c[row * N + col] = acc;
}
