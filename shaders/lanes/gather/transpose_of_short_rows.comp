// The rows have a lane more than the matrix has columns, so each is shortened before the transpose.
// run: data=f32
// flags: --mem2reg --simplify --gather-lanes
// check-count: 3 OpVectorShuffle %v3float .* 0 1 2
// check: OpCompositeConstruct %mat3v3float
// check-next: OpTranspose
// check-not: OpCompositeExtract
#version 450
layout(binding = 0) buffer Data { vec4 a; vec4 b; vec4 c; mat3 dst; };
void main() {
  vec4 p = a, q = b, r = c;
  dst = mat3(p.x, q.x, r.x, p.y, q.y, r.y, p.z, q.z, r.z);
}
