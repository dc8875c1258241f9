// Nothing reads the inserted lane, so the product takes the vector as it was loaded.
// run: data=f32
// flags: --mem2reg --simplify --dead-lanes
// check: OpLoad %v4float
// check-then: OpVectorTimesScalar
// check-not: Sin|OpCompositeInsert
#version 450
layout(binding = 0) buffer Data { vec4 a; float s; float t; float dst; };
void main() {
  vec4 v = a;
  v.w = sin(s);
  dst = (v * t).x;
}
