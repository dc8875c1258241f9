// The shuffle moves its live lanes, but takes them all from one of its two vectors.
// run: data=f32
// flags: --mem2reg --simplify --dead-lanes
// check: OpUndef %v4float
// check-then: OpVectorShuffle %v4float
// check-not: Sin
#version 450
layout(binding = 0) buffer Data { vec4 a; vec4 b; vec2 dst; };
void main() {
  vec4 p = a, q = sin(b);
  dst = (vec4(p.y, p.x, q.z, q.w) * p).xy;
}
