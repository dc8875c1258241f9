// The flag keeps a subgroup operation inside the loop, so it must not become a break.
// run: data=u32 groups=1,1,1
// check: OpPhi %bool
#version 450
#extension GL_KHR_shader_subgroup_ballot : require
#extension GL_KHR_shader_subgroup_arithmetic : require
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer In { uint src[]; };
layout(binding = 1) buffer Out { uint dst[]; };

void main() {
  uint i = gl_GlobalInvocationID.x, key = src[i] & 3, total = 0;
  for (bool done = false; !done;) {
    if (subgroupBroadcastFirst(key) == key) {
      total = subgroupAdd(i);
      done = true;
    }
  }
  dst[i] = total;
}
