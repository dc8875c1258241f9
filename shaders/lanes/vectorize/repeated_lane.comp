// A scalar cannot be two lanes of one pack.
// run: data=f32
// flags: --mem2reg --simplify --vectorize
// check-not: OpFMul %v
#version 450
layout(binding = 0) buffer Data { vec4 a; vec4 b; vec4 c; vec4 dst; };
void main() {
  vec4 p = a, q = b, r = c;
  float x = p.x * r.x, y = q.y * r.y;
  dst = vec4(x, x, y, y);
}
