// No copy here may be read at its source, which changes, is permuted, or is one of two.
// run: data=u32 groups=1,1,1
// flags: --mem2reg --forward-copies
#version 450
layout(local_size_x = 64) in;
layout(binding = 0) buffer In { uint rows[][2]; };
layout(binding = 1) buffer Out { uint dst[]; };
void main() {
  uint i = gl_GlobalInvocationID.x, odd = i & 1, own[2] = uint[](i, 5);
  own[odd] += 3;

  uint swapped[2] = uint[](own[1], own[0]);
  uint mixed[2] = uint[](own[0], rows[i][1]);
  uint either[2] = own;
  if (i > 9) either = rows[i];
  uint sum = swapped[odd] * 3 + mixed[odd] * 5 + either[odd];

  uint before[2] = rows[i];
  rows[i][odd] = 1;
  sum += before[odd];

  uint first[2] = own;
  for (uint j = 0; j < 3; ++j) {
    sum = sum * 3 + first[odd];
    own[odd] += sum;
  }

  uint kept[2];
  for (uint j = 0; j < 3; ++j) {
    if (j == 0) kept = rows[64 + 3 * i + j];
    sum += kept[odd];
  }

  uint diagonal[2], trip = 0;
  do {
    own[0] += 1;
    diagonal[trip] = own[trip];
  } while (++trip < 2);
  dst[i] = sum + diagonal[odd];
}
