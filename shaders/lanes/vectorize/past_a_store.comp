// The pack stands after the store that lay between its lanes, and after the load that its last lane needs.
// run: data=f32
// flags: --mem2reg --simplify --vectorize
// check: OpStore .* %float_7
// check-then: OpLoad %v2float
// check-not-between: OpStore
// check-then: OpFAdd %v2float
// check-then: OpFMul %v2float
// check-not: OpF(Add|Mul) %float
#version 450
layout(binding = 0) buffer Data { vec2 a; vec2 b; vec2 dst; float flag; };
void main() {
  vec2 p = a;
  float x = p.x + 1;
  flag = 7;
  vec2 q = b;
  float y = p.y + 2;
  dst = vec2(x * q.x, y * q.y);
}
