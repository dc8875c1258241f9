// Five scalars of one shape fit no vector, and nothing says which of them belong together.
// run: data=f32
// flags: --mem2reg --simplify --vectorize
// check-count: 5 OpFMul %float
#version 450
layout(binding = 0) buffer Data { vec4 a; float dst; };
void main() {
  vec4 p = a;
  dst = max(max(max(max(p.x * 2, p.y * 3), p.z * 4), p.w * 5), p.x * 6);
}
