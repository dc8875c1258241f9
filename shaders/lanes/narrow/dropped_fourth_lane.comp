// A fourth lane that is added and then dropped or replaced is never computed.
// run: data=f32
// check-not: Op(F[A-Z]\w*|VectorTimesScalar|ExtInst) %v4float|OpVectorShuffle|OpCompositeInsert
#version 450
layout(binding = 0) buffer Data { vec3 a; float s; vec3 b; vec3 first; vec4 second; };
void main() {
  first = max(vec4(a, 1) * s, vec4(20, 40, 60, 80)).xyz;
  vec4 colour = vec4(b, 0) + vec4(1, 2, 3, 4);
  colour.w = s;
  second = colour;
}
