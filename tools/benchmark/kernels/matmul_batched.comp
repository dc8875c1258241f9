// A batch of products along z. The whole body lies under one condition, with no early return.
// measure: long push=64,64,256 group=1,1,1 buffers=2*64*256,2*256*64,2*64*64 want=hand
// measure: short push=64,64,4 group=1,1,1 buffers=2*64*4,2*4*64,2*64*64
// measure: rest push=64,64,75 group=1,1,1 buffers=2*64*75,2*75*64,2*64*64
// measure: edge push=43,37,70 group=2,2,1 buffers=2*43*70,2*70*37,2*43*37
#version 450
layout(local_size_x = 16, local_size_y = 16) in;
layout(binding = 0) readonly buffer A { float a[]; };
layout(binding = 1) readonly buffer B { float b[]; };
layout(binding = 2) writeonly buffer C { float c[]; };
layout(push_constant) uniform Shape { uint M, N, K; };

void main() {
  uvec3 id = gl_GlobalInvocationID;
  bool inside = id.y < M && id.x < N;
  if (inside) {
    uint baseA = id.z * M * K, baseB = id.z * K * N;
    float acc = 0.0;
    for (uint k = 0; k < K; k++) acc += a[baseA + id.y * K + k] * b[baseB + k * N + id.x];
    c[(id.z * M + id.y) * N + id.x] = acc;
  }
}
