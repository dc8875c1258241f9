// Two shuffles of the arguments are more than one of the result.
// run: data=f32
// flags: --mem2reg --simplify --narrow-vectors
// check: OpFAdd %v4float
// check-next: OpVectorShuffle
// check-count: 1 OpVectorShuffle
#version 450
layout(binding = 0) buffer Data { vec4 a; vec4 b; vec3 dst; };
void main() {
  dst = (a + b).xyz;
}
