// Only the first two loops are known to end by their second trip. The others start from a specialization constant,
// have a continue that skips the step, or test a value of other invocations or in one arm only.
// run: data=u32
// run: data=u32 spec=0=1
// check-count: 4 OpLoopMerge
#version 450
#extension GL_KHR_shader_subgroup_arithmetic : require
layout(local_size_x = 16) in;
layout(constant_id = 0) const uint kStart = 2;
layout(binding = 0) readonly buffer In { uint src[]; };
layout(binding = 1) buffer Out { uint dst[]; };
void main() {
  uint s = src[gl_LocalInvocationIndex];
  for (uint x = 1, y = 9; x < 5;) {
    uint old = x;
    x = y;
    y = old;
    s = s * 5 + x - y;
  }
  for (uint bit = 0x80000000u; bit != 0; bit <<= 1) s ^= bit;

  for (uint i = kStart; i < 4; i <<= 1) s = s * 3 + i;
  for (uint i = 1; i < 4;) {
    s += 7;
    if ((s & 1) == 0) continue;
    i <<= 2;
  }
  for (uint i = 1; subgroupAdd(i) < 20; i <<= 1) s = s * 3 + i;
  for (uint i = 1; i < 50; i *= 3) {
    if ((s & 2) == 0) {
      s += 5;
      if (i == 3) break;
    }
    s = s * 3 + 1;
  }
  dst[gl_LocalInvocationIndex] = s;
}
