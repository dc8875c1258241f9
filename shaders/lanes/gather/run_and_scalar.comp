// Three lanes of a vector become one shuffle, which stands where the construct does.
// run: data=f32
// flags: --mem2reg --simplify --gather-lanes
// check: OpVectorShuffle %v3float .* 3 0 1
// check-next: OpCompositeConstruct %v4float %\w+ %\w+$
// check-not: OpCompositeExtract
#version 450
layout(binding = 0) buffer Data { vec4 a; float s; vec4 dst; };
void main() {
  vec4 p = a;
  dst = vec4(s, p.w, p.x, p.y);
}
