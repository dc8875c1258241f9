// The first three lanes of a construct are packed without the fourth.
// run: data=f32
// flags: --mem2reg --simplify --vectorize
// check: OpFAdd %v3float
// check-then: OpCompositeConstruct %v4float
// check-not: OpFAdd %float
#version 450
layout(binding = 0) buffer Data { vec3 a; vec3 b; vec3 c; vec4 dst; };
void main() {
  vec3 p = a, q = b, r = c;
  dst = vec4(p.x + r.x, q.y + r.y, p.z + q.z, 1);
}
