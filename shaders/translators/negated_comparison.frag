// naga would read an unordered >= as an ordered one, and an ordered != as an unordered one, so neither is made.
// run: seeded
// check-not: OpFUnordGreaterThanEqual|OpFOrdNotEqual
// check: OpFUnordNotEqual
#version 450
layout(location = 0) in vec4 v;
layout(location = 0) out vec4 color;
void main() {
  bool isLess = v.z < v.w, isGreater = v.z > v.w, isEqual = v.x == v.w;
  color = vec4(any(bvec2(!(v.x < v.y), !isEqual)), all(bvec2(isLess || isGreater, v.x > 0)), 0, 1);
}
