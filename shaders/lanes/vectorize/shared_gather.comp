// Two packs read the same shuffle. They pay only because it is counted once, as value numbering will merge the two.
// run: data=f32
// flags: --mem2reg --simplify --vectorize
// check: OpFAdd %v2float
// check: OpFMul %v2float
#version 450
layout(binding = 0) buffer Data { vec4 a; float dst; };
void main() {
  vec4 p = a;
  float x = p.w + 1, y = p.z + 2;
  dst = max(x * p.w, y * p.z);
}
