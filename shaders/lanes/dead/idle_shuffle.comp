// The shuffle moves only dead lanes, so the product takes its first vector.
// run: data=f32
// flags: --mem2reg --simplify --dead-lanes
// check-not: OpVectorShuffle %v4float
#version 450
layout(binding = 0) buffer Data { vec4 a; vec4 b; vec2 dst; };
void main() {
  vec4 p = a;
  dst = (p.xywz * b).xy;
}
