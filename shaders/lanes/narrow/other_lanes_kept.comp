// The shuffle keeps three lanes, but not the first three.
// run: data=f32
// flags: --mem2reg --simplify --narrow-vectors
// check: OpVectorTimesScalar %v4float
#version 450
layout(binding = 0) buffer Data { vec3 a; float s; vec3 dst; };
void main() {
  dst = (vec4(a, 1) * s).xyw;
}
