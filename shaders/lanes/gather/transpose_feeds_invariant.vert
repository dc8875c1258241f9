// A driver may sum a product with a transposed matrix in another order, which an Invariant output forbids.
// run: seeded
// flags: --mem2reg --simplify --gather-lanes
// check-not: OpTranspose
// check: OpCompositeConstruct %mat3v3float
#version 450
layout(location = 0) in vec3 a;
layout(location = 1) in vec3 b;
layout(location = 2) in vec3 c;
invariant gl_Position;
void main() {
  vec3 p = a, q = b, r = c;
  gl_Position = vec4(mat3(p.x, q.x, r.x, p.y, q.y, r.y, p.z, q.z, r.z) * p, 1);
}
