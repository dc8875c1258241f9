// Each lane of a reflection depends on all lanes of its arguments.
// run: data=f32
// flags: --mem2reg --simplify --dead-lanes
// check: Floor
#version 450
layout(binding = 0) buffer Data { vec2 a; float s; float t; float dst; };
void main() {
  dst = (reflect(vec2(t, floor(s)), a) * vec2(s, t)).x;
}
