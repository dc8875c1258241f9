// -Os inlines the tiny helper and the one with a single call, and keeps the large one that has three.
// run: data=u32 groups=1,1,1
// want: no-calls
// flags: -Os
// check-count: 3 OpFunctionCall
// check-count: 2 OpFunction\b
#version 450
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer In { uint src[]; };
layout(binding = 1) buffer Out { uint dst[]; };

uint twice(uint x) { return x * 2; }
uint mix3(uint x) {
  for (uint j = 0; j < (x & 3); ++j) x = (x ^ src[x & 255]) * 31 + (x >> 7) + src[j];
  return x;
}
uint all3(uint x) { return mix3(twice(x)) ^ mix3(twice(x + 1) + 1) ^ mix3(x); }
void main() { dst[gl_GlobalInvocationID.x] = all3(src[gl_GlobalInvocationID.x]); }
