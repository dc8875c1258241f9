// Constants are merged, divisions become products, and factors cancel. Only a constant over a value stays a division.
// run: data=f32 tolerance=1e-5
// flags: --fast-math
// check-count: 4 OpFDiv
// check-count: 5 OpFMul
// check-count: 1 OpVectorTimesScalar
// check: InverseSqrt
// check-not: OpDot|Fma|FMix| Sqrt|OpFNegate
#version 450
layout(local_size_x = 16) in;
layout(binding = 0) readonly buffer In { vec4 src[]; };
layout(binding = 1) buffer Out { float dst[][20]; };
layout(binding = 2) buffer Vectors { vec4 vectors[]; };
#define put(n, value) dst[gl_LocalInvocationIndex][n] = value
void main() {
  vec4 v = src[gl_LocalInvocationIndex];
  float x = v.x, y = v.y, zero = 0.0, one = 1.0;
  put(0, (x * 7.0) * 3.0);
  put(1, x / 3.0);
  put(2, (y / 3.0) * 5.0);
  put(3, (y * 11.0) / 7.0);
  put(4, 6.0 / (x * 5.0));
  put(5, (3.0 / x) / 7.0);
  put(6, 9.0 / (y / 5.0));
  put(7, -(13.0 / y));
  put(8, 5.0 / (7.0 / x));
  put(9, x / x);
  put(10, (x * y) / y);
  put(11, (y / x) * x);
  put(12, zero / x);
  put(13, 1.0 / sqrt(x));
  put(14, dot(v, vec4(0, 0, 1, 0)));
  put(15, fma(x, zero, y));
  put(16, fma(one, x, y));
  put(17, mix(x, y, one));
  put(18, mix(x, y, zero));
  vectors[gl_LocalInvocationIndex] = (v * 3.0) * 5.0;
}
