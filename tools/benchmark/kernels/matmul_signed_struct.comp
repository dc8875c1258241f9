// Signed indices, a guard on a vector, and sizes and row pitches in a struct that a helper takes.
// measure: long push=64,64,256,260,64,64 group=1,1 buffers=64*260,256*64,64*64 want=hand
// measure: short push=64,64,4,4,64,64 group=1,1 buffers=64*4,4*64,64*64
// measure: rest push=64,64,75,80,66,64 group=1,1 buffers=64*80,75*66,64*64
// measure: edge push=37,43,70,70,37,37 group=2,2 buffers=43*70,70*37,43*37
// measure: negative push=64,64,-40,64,64,64 group=1,1 buffers=64*64,64*64,64*64
#version 450
layout(local_size_x = 16, local_size_y = 16) in;
layout(binding = 0) readonly buffer A { float a[]; };
layout(binding = 1) readonly buffer B { float b[]; };
layout(binding = 2) writeonly buffer C { float c[]; };
struct Params { ivec2 size; int depth, lda, ldb, ldc; };
layout(push_constant) uniform Push { Params params; };

float rowTimesColumn(Params q, ivec2 p) {
  float sum = 0.0;
  for (int i = 0; i < q.depth; ++i) sum += a[p.y * q.lda + i] * b[i * q.ldb + p.x];
  return sum;
}

void main() {
  ivec2 p = ivec2(gl_GlobalInvocationID.xy);
  if (any(greaterThanEqual(p, params.size))) return;
  c[p.y * params.ldc + p.x] = rowTimesColumn(params, p);
}
