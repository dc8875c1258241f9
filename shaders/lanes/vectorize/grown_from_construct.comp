// The lanes differ in shape, so the packs grow from the construct. One shuffle gathers lanes of two vectors.
// run: data=f32
// flags: --mem2reg --simplify --vectorize
// check: OpVectorShuffle %v2float .* 0 3
// check-next: OpFAdd %v2float
// check-next: OpFMul %v2float
// check-next: OpStore
// check-not: OpCompositeExtract
#version 450
layout(binding = 0) buffer Data { vec2 a; vec2 b; vec2 c; vec2 dst; };
void main() {
  vec2 p = a, q = b, r = c;
  dst = vec2((p.x + 1) * r.x, (q.y + 2) * r.y);
}
