// Only the division by a power of two has an exact replacement. With --fast-math, two products are all that is left.
// run: seeded
// check-not: OpFDiv
// check-count: 2 OpFAdd
// check-count: 4 OpFMul|OpVectorTimesScalar
// flags: --fast-math
// check-not: OpFDiv|OpFAdd
// check-count: 2 OpFMul|OpVectorTimesScalar
// check: OpConstant %float 6$
#version 450
layout(location = 0) in vec4 p;
layout(location = 0) out vec4 a;
layout(location = 1) out vec4 b;
layout(location = 2) out vec4 c;
void main() {
  gl_Position = p + vec4(0);
  a = p / (vec4(1) + vec4(1));
  b = p * 0.0 + 1.0;
  c = (p * 2.0) * 3.0;
}
