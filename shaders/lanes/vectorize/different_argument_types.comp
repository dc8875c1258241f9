// A signed and an unsigned shift count cannot be lanes of one vector.
// run: data=u32
// flags: --mem2reg --simplify --vectorize
// check-count: 4 OpShiftLeftLogical %uint
#version 450
layout(binding = 0) buffer Data { uvec4 a; uvec4 dst; };
void main() {
  uvec4 p = a;
  dst = uvec4(p.x << 1, p.y << 2u, p.z << 3, p.w << 4u);
}
