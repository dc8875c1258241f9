// A copy of a laid-out array, and a copy of that, are read at the source. This version has OpCopyLogical.
// target-env: vulkan1.2
// run: data=u32 groups=1,1,1
// want: no-locals
#version 450
layout(local_size_x = 64) in;
struct Light { uint kind; uint colour[2]; };
layout(binding = 0) readonly buffer In { Light sets[][3]; };
layout(binding = 1) buffer Out { uint dst[]; };
uint shade(Light lights[3], uint i) { return lights[i % 3].kind + lights[i / 3 % 3].colour[i & 1]; }
void main() {
  uint i = gl_GlobalInvocationID.x;
  Light lights[3] = sets[i];
  dst[i] = shade(lights, i);
}
