// The fourth lane counts in the length by which normalize() divides.
// run: data=f32
// flags: --mem2reg --simplify --narrow-vectors
// check: OpExtInst %v4float .* Normalize
#version 450
layout(binding = 0) buffer Data { vec3 a; float s; vec3 dst; };
void main() {
  dst = (normalize(vec4(a, 9)) * s).xyz;
}
