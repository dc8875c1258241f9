// A match on an Option that the branch before it made joins that branch.
// run: data=u32 groups=1,1,1
// check-count: 1 OpSelectionMerge
// check-not: OpSwitch
#version 450
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer In { uint src[]; };
layout(binding = 1) buffer Out { uint dst[]; };

struct Option { uint tag; uint value; };
Option get(uint i) {
  if (i < 40) return Option(1, src[i]);
  return Option(0, 0);
}
void main() {
  uint id = gl_GlobalInvocationID.x;
  Option item = get(id);
  switch (item.tag) {
    case 0: dst[id + 64] = 7; break;
    case 1: dst[id] = item.value; break;
  }
}
