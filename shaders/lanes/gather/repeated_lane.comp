// A lane that stands twice is still only one extract, and a shuffle would save nothing.
// run: data=f32
// flags: --mem2reg --simplify --gather-lanes
// check-not: OpVectorShuffle
// check-count: 1 OpCompositeExtract
#version 450
layout(binding = 0) buffer Data { vec4 a; float s; float t; vec4 dst; };
void main() {
  vec4 p = a;
  dst = vec4(p.y, p.y, s, t);
}
