// The insert and the shuffle each change a lane that is read.
// run: data=f32
// flags: --mem2reg --simplify --dead-lanes
// check: OpCompositeInsert
// check-then: OpVectorShuffle %v4float
#version 450
layout(binding = 0) buffer Data { vec4 a; float s; float t; vec2 dst; };
void main() {
  vec4 v = a;
  v.x = s;
  dst = ((v * t).yxzw * a).xy;
}
