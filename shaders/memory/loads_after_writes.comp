// Each second load must stay: a write may come first through a branch, a later trip, another index or a call.
// run: data=u32 groups=1,1,1
// flags: --mem2reg --eliminate-redundant-loads --eliminate-dead-stores
#version 450
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer In { uint src[]; };
layout(binding = 1) buffer Out { uint dst[]; };
uint counter;
void bump() { counter += 5; dst[gl_GlobalInvocationID.x * 16 + 6] += 1; }
void twice(inout uint a[2], uint j) { a[j] *= 2; }
void main() {
  uint i = gl_GlobalInvocationID.x, odd = src[i] & 1;
  uint a = i * 16, b = a + 1, c = a + 2, d = a + 3, e = a + 6, sum = dst[a];
  if (odd == 1) dst[a] = 3;
  sum += dst[a];

  sum += dst[b];
  for (uint j = 0; j < 3; ++j) {
    for (uint k = 0; k < 2; ++k) sum = sum * 3 + dst[b];
    dst[b] = sum;
  }

  dst[c] = 1;
  dst[c + odd] = 2;
  sum = sum * 3 + dst[c];

  if (odd == 0) sum += dst[d];
  sum += dst[d];

  uint pair[2] = uint[](i, sum);
  counter = dst[e] + pair[odd];
  bump();
  twice(pair, odd);
  dst[a + 7] = sum + counter + dst[e] + pair[odd];
}
