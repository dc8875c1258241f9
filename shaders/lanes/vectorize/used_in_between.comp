// The first lane is stored before the second is computed, so it cannot wait for it.
// run: data=f32
// flags: --mem2reg --simplify --vectorize
// check: OpFMul %float
// check-then: OpStore
// check-then: OpFMul %float
// check-not: OpFMul %v2float
#version 450
layout(binding = 0) buffer Data { vec2 a; vec2 b; vec2 dst; float first; };
void main() {
  vec2 p = a, q = b;
  float x = p.x * q.x;
  first = x;
  dst = vec2(x, p.y * q.y);
}
