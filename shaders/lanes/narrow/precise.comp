// A narrow product would lose the NoContraction of the wide one.
// run: data=f32
// flags: --mem2reg --simplify --narrow-vectors
// check: OpVectorTimesScalar %v4float
// check: NoContraction
#version 450
layout(binding = 0) buffer Data { vec3 a; float s; vec3 dst; };
void main() {
  precise vec4 v = vec4(a, 1) * s;
  dst = v.xyz;
}
