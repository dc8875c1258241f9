// Chains of inserts, extracts and shuffles become one instruction, or none.
// run: data=f32
// check-not: OpCompositeInsert|OpCompositeExtract|OpFMul
// check-count: 2 OpVectorShuffle
// check-count: 2 OpCompositeConstruct
// check: OpVectorTimesScalar
#version 450
layout(binding = 0) readonly buffer In { vec4 a; vec4 b; vec3 c; float s; float t; };
layout(binding = 1) buffer Out { vec4 dst[]; };
void main() {
  vec4 p = a, q = b;
  float u = s, w = t;
  dst[0] = vec4(p.wzyx.wz, p.zw);
  dst[1] = vec4(p.x, q.y, q.x, p.w);
  dst[2] = vec4(p.zy, 0, 1);
  dst[3] = vec4(c, u);
  vec4 r = q;
  r.x = u; r.y = w; r.z = u; r.w = 2.0;
  dst[4] = r;
  dst[5] = vec4(u) * q;
}
