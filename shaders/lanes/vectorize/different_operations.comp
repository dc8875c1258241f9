// The lanes of a construct differ in their opcode, or in their extended instruction.
// run: data=f32
// flags: --mem2reg --simplify --vectorize
// check-not: Op(FAdd|FSub|ExtInst) %v
#version 450
layout(binding = 0) buffer Data { vec2 a; vec2 b; vec2 first; vec2 second; };
void main() {
  vec2 p = a, q = b;
  first = vec2(p.x + q.x, p.y - q.y);
  second = vec2(min(p.x, q.x), max(p.y, q.y));
}
