// The search for a narrow argument gives up after five operations.
// run: data=f32
// flags: --mem2reg --simplify --narrow-vectors
// check-not: Op(FAdd|FMul) %v3float
// check: OpCompositeConstruct %v4float
#version 450
layout(binding = 0) buffer Data { vec3 a; vec3 dst; };
void main() {
  const vec4 k = vec4(2, 3, 4, 5);
  dst = (((vec4(a, 1) * k + k) * k + k) * k + k).xyz;
}
