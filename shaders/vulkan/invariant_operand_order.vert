// A driver fuses one of the products in a * b + c * d, so the sums of an Invariant output keep their order: the two
// mirrored ones are not merged. A product of constants stays for the same reason, as it may be fused too.
// check-count: 3 OpFAdd %float
// check: OpFMul %float %float_0_1\d* %float_3
#version 460
layout(location = 0) in vec4 p;
layout(location = 0) out float other;
layout(location = 1) invariant out float depth;
void main() {
  float a = p.x * p.y, b = p.z * p.w, tenth = 0.1;
  other = a + b;
  depth = (b + a) + tenth * 3.0;
}
