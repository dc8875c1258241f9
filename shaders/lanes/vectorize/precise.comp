// A vector instruction would lose the NoContraction of its lanes.
// run: data=f32
// flags: --mem2reg --simplify --vectorize
// check-count: 4 OpFMul %float
// check-count: 4 OpDecorate .* NoContraction
#version 450
layout(binding = 0) buffer Data { vec4 a; vec4 b; vec4 dst; };
void main() {
  vec4 p = a, q = b;
  precise vec4 product = vec4(p.x * q.x, p.y * q.y, p.z * q.z, p.w * q.w);
  dst = product;
}
