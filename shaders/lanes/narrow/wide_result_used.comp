// The wide product has another user, so a narrow one would be computed as well.
// run: data=f32
// flags: --mem2reg --simplify --narrow-vectors
// check-count: 1 OpVectorTimesScalar
// check: OpVectorTimesScalar %v4float
#version 450
layout(binding = 0) buffer Data { vec3 a; float s; vec4 wide; vec3 dst; };
void main() {
  vec4 v = vec4(a, 1) * s;
  wide = v;
  dst = v.xyz;
}
