// Each lane is an argument of the next, so one instruction cannot compute them all.
// run: data=f32
// flags: --mem2reg --simplify --vectorize
// check-count: 4 OpFAdd %float
#version 450
layout(binding = 0) buffer Data { vec4 a; vec4 b; vec4 dst; };
void main() {
  vec4 p = a, q = b;
  float x = q.x + p.x, y = x + p.y, z = y + p.z, w = z + p.w;
  dst = vec4(x, y, z, w);
}
