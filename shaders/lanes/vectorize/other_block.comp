// Lanes in different blocks stay there: the second is computed only under a condition.
// run: data=f32
// flags: --mem2reg --simplify --vectorize
// check: OpFMul %float
// check-then: OpBranchConditional
// check-then: OpFMul %float
// check-not: OpFMul %v2float
#version 450
layout(constant_id = 0) const bool isWanted = true;
layout(binding = 0) buffer Data { vec2 a; vec2 b; vec2 dst; };
void main() {
  vec2 p = a, q = b;
  float x = p.x * q.x;
  if (isWanted) dst = vec2(x, p.y * q.y);
}
