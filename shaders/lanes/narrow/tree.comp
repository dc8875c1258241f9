// The whole tree is rebuilt with three lanes where the shuffle stood, and the constant is shortened.
// run: data=f32
// flags: --mem2reg --simplify --narrow-vectors
// check: OpStore .* %float_7
// check-then: OpVectorTimesScalar %v3float
// check-next: OpFAdd %v3float
// check-next: OpExtInst %v3float .* FMin
// check-not: Op(VectorShuffle|CompositeConstruct)
#version 450
layout(binding = 0) buffer Data { vec3 a; float s; vec3 dst; float flag; };
void main() {
  vec4 wide = min(vec4(a, 1) * s + vec4(1, 2, 3, 4), vec4(90));
  flag = 7;
  dst = wide.xyz;
}
