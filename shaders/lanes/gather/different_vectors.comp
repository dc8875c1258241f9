// Neighbouring lanes of different vectors are no run.
// run: data=f32
// flags: --mem2reg --simplify --gather-lanes
// check-not: OpVectorShuffle
// check-count: 3 OpCompositeExtract
#version 450
layout(binding = 0) buffer Data { vec4 a; vec4 b; vec4 c; float s; vec4 dst; };
void main() {
  vec4 p = a, q = b, r = c;
  dst = vec4(p.x, q.y, r.z, s);
}
