// naga takes a logical and only on scalars, so those are not packed.
// run: seeded
// check-not: OpLogicalAnd %v
#version 450
layout(location = 0) in vec4 v;
layout(location = 1) in vec4 w;
layout(location = 0) out vec4 color;
void main() {
  bvec4 a = greaterThan(v, vec4(0)), b = greaterThan(w, v);
  color = mix(v, w, bvec4(a.x && b.x, a.y && b.y, a.z && b.z, a.w && b.w));
}
