// The last column takes its rows in another order, so this is no transpose.
// run: data=f32
// flags: --mem2reg --simplify --gather-lanes
// check-not: OpTranspose
// check: OpCompositeConstruct %mat3v3float
#version 450
layout(binding = 0) buffer Data { vec3 a; vec3 b; vec3 c; mat3 dst; };
void main() {
  vec3 p = a, q = b, r = c;
  dst = mat3(p.x, q.x, r.x, p.y, q.y, r.y, q.z, p.z, r.z);
}
