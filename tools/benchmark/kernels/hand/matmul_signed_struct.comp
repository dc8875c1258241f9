// Whole tiles where the workgroup lies inside the output, then the original loop for whatever is left.
#version 450
#extension GL_EXT_control_flow_attributes : require
layout(local_size_x = 16, local_size_y = 16) in;
layout(binding = 0) readonly buffer A { float a[]; };
layout(binding = 1) readonly buffer B { float b[]; };
layout(binding = 2) writeonly buffer C { float c[]; };
struct Params { ivec2 size; int depth, lda, ldb, ldc; };
layout(push_constant) uniform Push { Params params; };
const int T = 32;
shared float ta[16][T], tb[T][16];

void main() {
  Params q = params;
  ivec2 p = ivec2(gl_GlobalInvocationID.xy);
  int x = int(gl_LocalInvocationID.x), y = int(gl_LocalInvocationID.y), i = 0;
  float sum = 0.0;
  if (q.depth >= T && all(lessThan(ivec2(gl_WorkGroupID.xy) * 16 + 15, q.size))) {
    for (int ia = p.y * q.lda + x, ib = y * q.ldb + p.x; i < (q.depth & -T); i += T, ia += T, ib += T * q.ldb) {
      float a0 = a[ia], a1 = a[ia + 16];
      float b0 = b[ib], b1 = b[ib + 16 * q.ldb];
      ta[y][x] = a0; ta[y][x + 16] = a1;
      tb[y][x] = b0; tb[y + 16][x] = b1;
      barrier();
      [[unroll]] for (int t = 0; t < T; ++t) sum += ta[y][t] * tb[t][x];
      barrier();
    }
  }
  if (any(greaterThanEqual(p, q.size))) return;
  for (; i < q.depth; ++i) sum += a[p.y * q.lda + i] * b[i * q.ldb + p.x];
  c[p.y * q.ldc + p.x] = sum;
}
