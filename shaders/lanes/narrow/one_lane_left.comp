// There is no vector of one lane.
// run: data=f32
// flags: --mem2reg --simplify --narrow-vectors
// check: OpFAdd %v2float
// check-then: OpCompositeInsert
#version 450
layout(binding = 0) buffer Data { float s; float t; vec2 dst; };
void main() {
  vec2 v = vec2(s, 1) + vec2(2, 3);
  v.y = t;
  dst = v;
}
