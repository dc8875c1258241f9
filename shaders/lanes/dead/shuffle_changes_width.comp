// The shuffle leaves its live lane in place, but its first vector is of another type.
// run: data=f32
// flags: --mem2reg --simplify --dead-lanes
// check: OpVectorShuffle %v3float
// check-then: OpFMul %v3float
#version 450
layout(binding = 0) buffer Data { vec4 a; vec3 b; float dst; };
void main() {
  vec4 p = a;
  dst = (p.xwz * b).x;
}
