// No shuffle gathers lanes of three vectors, so their extracts would stay and the pack does not pay.
// run: data=f32
// flags: --mem2reg --simplify --vectorize
// check-not: OpFAdd %v
#version 450
layout(binding = 0) buffer Data { vec4 a; vec4 b; vec4 c; vec3 dst; float rest; };
void main() {
  vec4 p = a, q = b, r = c;
  float x = p.x + 1, y = q.y + 2, z = r.z + 3;
  dst = vec3(x, y, z);
  rest = x * y * z * max(p.y, p.w);
}
