// An insert into the last lane becomes a construct of the narrow result and the new lane.
// run: data=f32
// flags: --mem2reg --simplify --narrow-vectors
// check: OpVectorTimesScalar %v3float
// check-next: OpCompositeConstruct %v4float
// check-not: OpCompositeInsert
#version 450
layout(binding = 0) buffer Data { vec3 a; float s; vec4 dst; };
void main() {
  vec4 v = vec4(a, 1) * s;
  v.w = s;
  dst = v;
}
