// The result of the atomic is not read, but its effect stays, and so does the lane that it adds.
// run: data=u32
// flags: --mem2reg --simplify --dead-lanes
// check: OpBitCount
// check-then: OpAtomicIAdd
// check-not: OpCompositeInsert
#version 450
layout(binding = 0) buffer Data { uvec2 a; uint s; uint counter; uint dst; };
void main() {
  uvec2 v = uvec2(s, bitCount(s)) + a;
  v.y = atomicAdd(counter, v.y);
  dst = (v * v).x;
}
