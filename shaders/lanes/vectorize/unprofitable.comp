// The first group would need more gathers and extracts than it saves. The second is judged on its own.
// run: data=f32
// flags: --mem2reg --simplify --vectorize
// check: OpFAdd %float
// check-then: OpFAdd %float
// check-then: OpStore
// check-then: OpFMul %v4float
// check-not: OpFAdd %v
#version 450
layout(binding = 0) buffer Data { vec4 a; vec4 b; vec4 dst; float s; float t; vec2 sum; };
void main() {
  vec4 p = a, q = b;
  float u = s, v = t;
  sum = vec2(u + p.x, v + u);
  vec4 r = dst;
  dst = vec4(r.x * q.x, r.y * q.y, r.z * q.z, r.w * q.w);
}
