// A large array that is copied whole is not split into its rows.
// flags: --mem2reg --split-aggregates
// check-count: 1 OpVariable .* Function
#version 450
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer In { uint src[]; };
layout(binding = 1) buffer Out { uint dst[]; };
shared uint initial[512][2];
void main() {
  uint rows[512][2] = initial;
  rows[0][src[0]] = rows[1][1];
  dst[0] = rows[0][0];
}
