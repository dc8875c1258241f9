// Lanes that look alike but cannot be one vector: one needs the other, directly or by way of memory.
// run: data=u32
// want: -
#version 450
layout(binding = 0) buffer Data { uvec4 a; uvec4 b; uvec4 dst[2]; uint table[]; };
void main() {
  uvec4 p = a, q = b;
  uint x = p.x * q.x + p.x, y = p.y * q.y + x, z = p.z * q.z + y, w = p.w * q.w + z;
  dst[0] = uvec4(x, y, z, w);
  uint i = (p.x ^ q.x) & 7u;
  table[i] = x;
  uint j = (p.y ^ q.y) & table[q.z & 7u];
  dst[1] = uvec4(i, j, (p.z ^ q.z) & 7u, (p.w ^ q.w) & 7u);
}
