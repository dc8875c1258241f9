// Every float function of constants folds, to what the driver computes. The variables keep glslang from folding them.
// Debian 12's lavapipe computes acos less precisely than this.
// min-spirv-tools: 2024.1
// run: tolerance=1e-4
// check-not: OpExtInst |OpF[A-Z]|OpDot|Times|OpTranspose|OpOuterProduct
#version 450
layout(binding = 0) buffer Out { vec4 dst[]; };
void main() {
  float a = 0.375, b = -2.5, c = 1.75;
  vec3 u = vec3(1, -2, 0.5), v = vec3(3, 0.25, -4);
  mat2x3 m = mat2x3(u, v);
  mat3 n = mat3(u, v, vec3(a, b, c));
  dst[0] = vec4(roundEven(b), trunc(b), floor(b), ceil(b));
  dst[1] = vec4(fract(b), abs(b), sign(b), round(c));
  dst[2] = vec4(radians(c), degrees(a), sin(b), cos(b));
  dst[3] = vec4(tan(a), asin(a), acos(a), atan(c));
  dst[4] = vec4(sinh(a), cosh(a), tanh(a), atan(b, c));
  dst[5] = vec4(asinh(b), acosh(c), atanh(a), pow(c, b));
  dst[6] = vec4(exp(b), exp2(b), log(c), log2(c));
  dst[7] = vec4(sqrt(c), inversesqrt(c), min(a, b), max(a, b));
  dst[8] = vec4(clamp(b, a, c), mix(b, c, a), step(a, c), smoothstep(b, c, a));
  dst[9] = vec4(fma(a, b, c), mod(b, c), ldexp(b, 3), b / c);
  dst[10] = vec4(length(u), distance(u, v), dot(u, v), determinant(n));
  dst[11] = vec4(cross(u, v), -a);
  dst[12] = vec4(normalize(v), 1);
  dst[13] = vec4(reflect(u, v), 1);
  dst[14] = vec4(faceforward(u, v, u), 1);
  dst[15] = vec4(m * vec2(a, b), 1);
  dst[16] = vec4(u * m, (transpose(m) * n)[2]);
  dst[17] = vec4(outerProduct(u, v.xy)[1] * b, (m * c)[1].z);
}
