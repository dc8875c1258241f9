// A narrow product would stand where the shuffle does, in the loop.
// run: data=f32 push=3
// flags: --mem2reg --simplify --narrow-vectors
// check: OpVectorTimesScalar %v4float
// check-then: OpLoopMerge
// check-then: OpVectorShuffle
// check-count: 1 OpVectorTimesScalar
#version 450
layout(push_constant) uniform Push { uint n; };
layout(binding = 0) buffer Data { vec3 a; float s; vec3 dst[]; };
void main() {
  vec4 v = vec4(a, 1) * s;
  for (uint i = 0; i < n; ++i) dst[i] = v.xyz;
}
