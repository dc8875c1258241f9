// The insert replaces a lane in the middle, so the last one is still needed.
// run: data=f32
// flags: --mem2reg --simplify --narrow-vectors
// check: OpVectorTimesScalar %v4float
#version 450
layout(binding = 0) buffer Data { vec3 a; float s; vec4 dst; };
void main() {
  vec4 v = vec4(a, 1) * s;
  v.y = s;
  dst = v;
}
