// A value that only a dead branch could change stays constant around the loop.
// run: data=u32 groups=1,1,1
// check-not: OpSelect
// check-count: 2 OpPhi
#version 450
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer In { uint src[]; };
layout(binding = 1) buffer Out { uint dst[]; };

void main() {
  uint i = gl_GlobalInvocationID.x, mode = 1, sum = 0;
  for (uint j = 0; j < (src[i] & 7); ++j) {
    if (mode != 1) mode = src[j];
    sum = sum * 3 + mode;
  }
  dst[i] = sum + mode;
}
