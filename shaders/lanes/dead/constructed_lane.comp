// The operand of the construct that nothing reads becomes undefined.
// run: data=f32
// flags: --mem2reg --simplify --dead-lanes
// check: OpUndef %float
// check-then: Floor
// check-not: Sin
#version 450
layout(binding = 0) buffer Data { vec4 a; float s; float t; vec2 dst; };
void main() {
  dst = (vec4(floor(s), sin(s), t, s) * a).xz;
}
