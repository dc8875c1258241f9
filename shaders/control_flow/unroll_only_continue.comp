// The only way to the continue target is a continue, since the rest of the body leaves the loop.
// run: data=u32 groups=2,1,1
// check-not: OpLoopMerge
#version 450
layout(local_size_x = 16) in;
layout(binding = 0) readonly buffer In { uint src[]; };
layout(binding = 1) buffer Out { uint dst[]; };
void main() {
  uint x = gl_GlobalInvocationID.x * 2;
  for (uint i = 0; i < 1; ++i) {
    if ((src[x + i] & 1) == 0) continue;
    dst[x] = i + 5;
    break;
  }
  for (uint i = 0; i < 1; ++i) {
    if ((src[x + i] & 2) == 0) continue;
    dst[x + 1] = i + 9;
    return;
  }
}
