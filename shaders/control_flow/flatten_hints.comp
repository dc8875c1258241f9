// Cheap arms become selects, costly ones only if asked, and never a DontFlatten one or a division that may trap.
// run: data=u32 groups=1,1,1
// check-count: 2 OpSelectionMerge
// check: OpSelectionMerge .* DontFlatten
// check-count: 2 OpSelect\b
#version 450
#extension GL_EXT_control_flow_attributes : require
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer In { uint src[]; };
layout(binding = 1) buffer Out { uint dst[]; };

void main() {
  uint i = gl_GlobalInvocationID.x, x = src[i], r = 1;
  if ((x & 1) == 0) r = x + 1; else r = x * 3;
  [[dont_flatten]] if ((x & 2) == 0) r += 5;
  [[flatten]] if ((x & 4) == 0) r = r / 3 + r % 7 + r / 11 + r % 13;
  if ((x & 24) != 0) r /= x & 24;
  dst[i] = r;
}
