// The extracts stay for their other users, so a shuffle would only add to them.
// run: data=f32
// flags: --mem2reg --simplify --gather-lanes
// check-not: OpVectorShuffle
// check-count: 3 OpCompositeExtract
#version 450
layout(binding = 0) buffer Data { vec4 a; float s; float sum; vec4 dst; };
void main() {
  vec4 p = a;
  dst = vec4(s, p.w, p.x, p.y);
  sum = p.w + p.x;
}
