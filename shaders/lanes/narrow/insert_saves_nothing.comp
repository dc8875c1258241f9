// The insert would only become a construct, and a shuffle would take the place of the construct that goes.
// run: data=f32
// flags: --mem2reg --simplify --narrow-vectors
// check: OpFMul %v4float
// check-not: OpVectorShuffle
#version 450
layout(binding = 0) buffer Data { vec3 a; float s; vec4 b; vec4 dst; };
void main() {
  vec4 v = vec4(a, 1) * b;
  v.w = s;
  dst = v;
}
