// Two lanes are kept of four. The shuffle moves to the argument that has no narrow form.
// run: data=f32
// flags: --mem2reg --simplify --narrow-vectors
// check: OpVectorShuffle %v2float .* 0 1
// check-next: OpFMul %v2float
// check-count: 1 OpVectorShuffle
// check-not: OpCompositeConstruct
#version 450
layout(binding = 0) buffer Data { vec2 a; vec4 b; vec2 dst; };
void main() {
  dst = (vec4(a, 0, 1) * b).xy;
}
