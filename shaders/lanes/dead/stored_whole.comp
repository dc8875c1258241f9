// One user reads a single lane, but a store needs them all.
// run: data=f32
// flags: --mem2reg --simplify --dead-lanes
// check: Floor
// check-not: OpUndef
#version 450
layout(binding = 0) buffer Data { vec4 a; float s; float t; vec4 whole; float dst; };
void main() {
  vec4 v = vec4(t, floor(s), t, s) * a;
  whole = v;
  dst = v.x;
}
