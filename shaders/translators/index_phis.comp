// SPIRV-Cross assigns phis in order, and overlooks that a load is indexed by one. So one of two indices that
// load through each other is copied.
// run: buffer=0=64xu32=1,2,... buffer=1=4xu32
// check-count: 1 OpCopyObject
#version 450
layout(local_size_x = 1) in;
layout(binding = 0) readonly buffer In { uint src[]; };
layout(binding = 1) buffer Out { uint dst[]; };
void main() {
  uint p = 1, q = 2;
  for (uint k = 0; k < 5; ++k) {
    uint loaded = src[p];
    p = src[q];
    q = loaded;
  }
  dst[0] = p;
  dst[1] = q;
}
