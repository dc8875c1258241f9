// The operands of a construct seed a pack only if they are its lanes, and here one is a vector.
// run: data=f32
// flags: --mem2reg --simplify --vectorize
// check-count: 2 OpFAdd %float
#version 450
layout(binding = 0) buffer Data { vec2 a; vec2 b; vec2 c; vec4 dst; };
void main() {
  vec2 p = a, q = b, r = c;
  dst = vec4(p.x + r.x, q.y + r.y, p * q);
}
