// Each first store must stay: the second may be skipped, go elsewhere, or come after a read.
// run: data=u32 groups=1,1,1
// flags: --mem2reg --eliminate-dead-stores
#version 450
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer In { uint src[]; };
layout(binding = 1) buffer Out { uint dst[]; };
void main() {
  uint i = gl_GlobalInvocationID.x, odd = src[i] & 1, base = i * 16;
  uint a = base, b = base + 1, c = base + 2, d = base + 3, e = base + 4, at;
  dst[a] = 1;
  if (odd == 1) dst[a] = 2;

  dst[b] = 3;
  for (uint j = 0; j < odd; ++j) dst[b] = 4;

  dst[c] = 5;
  uint sum = dst[b + odd];
  dst[c] = sum;

  uint trip = 0;
  do {
    at = base + 8 + trip;
    dst[at] = 6;
  } while (++trip < 3);
  dst[at] = 7;

  uint carried[2] = uint[](1, 2);
  for (uint j = 0; j < 3; ++j) {
    sum += carried[odd];
    carried[odd] = sum;
    dst[d] = sum;
    if (j == odd + 1) break;
    dst[d] = 0;
  }

  dst[e] = 8;
  if (odd == 0) return;
  dst[e] = 9;
}
