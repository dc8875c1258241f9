// A sum in one arm is no basis for the other arm, nor is one before a loop for the loop. A relaxed sum keeps its steps.
// common-flags: --disable-pass=version-loops
// check-count: 5 OpIMul
// check: OpIAdd .* %uint_1000$
// check: OpIAdd .* %uint_2000$
// run: data=u32 push=5
#version 450
layout(local_size_x = 16) in;
layout(binding = 0) readonly buffer In { uint src[]; };
layout(binding = 1) buffer Out { uint dst[][4]; };
layout(push_constant) uniform P { uint base; };
void main() {
  uint i = gl_LocalInvocationIndex;
  if (src[i] % 2 == 0) {
    dst[i][0] = base + (i + 1) * 12;
  } else {
    dst[i][1] = base + (i + 2) * 12;
  }
  uint bits = src[base + (i + 3) * 7];
  for (uint j = 0; j < base; ++j) bits ^= (base + (i + 4) * 7) >> j;
  dst[i][2] = bits * i;
  mediump uint x = src[i] & 255u, y = src[i + 1] & 255u;
  mediump uint relaxed = (x + 1000u) + (y + 2000u);
  dst[i][3] = relaxed;
}
