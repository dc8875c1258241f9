// A shuffle that keeps all lanes of its first vector and adds one of the second drops nothing.
// run: data=f32
// flags: --mem2reg --simplify --narrow-vectors
// check: OpFMul %v2float
#version 450
layout(binding = 0) buffer Data { float s; float t; vec2 b; vec3 dst; };
void main() {
  vec2 p = vec2(s, t) * vec2(2, 3), q = b;
  dst = vec3(p.x, p.y, q.x);
}
