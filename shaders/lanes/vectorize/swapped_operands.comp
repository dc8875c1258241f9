// The operands of a commutative operation are lined up. Those of a subtraction stay where they are.
// run: data=f32
// flags: --mem2reg --simplify --vectorize
// check: OpFAdd %v4float
// check-next: OpAccessChain|OpStore
// check-then: OpVectorShuffle
// check-next: OpVectorShuffle
// check-next: OpFSub %v2float
// check-count: 2 OpVectorShuffle
#version 450
layout(binding = 0) buffer Data { vec4 a; vec4 b; vec4 sum; vec2 difference; };
void main() {
  vec4 p = a, q = b;
  sum = vec4(p.x + q.x, q.y + p.y, p.z + q.z, q.w + p.w);
  difference = vec2(p.x - q.x, q.y - p.y);
}
