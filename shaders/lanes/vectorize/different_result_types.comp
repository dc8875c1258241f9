// Conversions of the same shape give floats and doubles, which cannot be lanes of one vector.
// run: data=u32
// flags: --mem2reg --simplify --vectorize
// check-not: OpConvertUToF %v
#version 450
layout(binding = 0) buffer Data { uvec4 a; double dst; };
void main() {
  uvec4 p = a & 255u;
  dst = double(float(p.x) * float(p.y)) + double(p.z) * double(p.w);
}
