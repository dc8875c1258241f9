// No index can be analysed, but the array is small. Its structs lose their layout on the way.
// common-flags: --workgroup-min-reuse=8
// target-env: vulkan1.0
// run: data=u32 groups=2 push=100
// want: loads/32 in-bounds
#version 450
layout(local_size_x = 64) in;
struct Entry { uint key; uvec2 value; };
struct Table { Entry entries[100]; };
layout(binding = 0) readonly buffer In { Table tables[]; };
layout(binding = 1) buffer Out { uint dst[]; };
layout(push_constant) uniform Shape { uint n; };

void main() {
  uint i = gl_GlobalInvocationID.x, sum = 0;
  for (uint j = 0; j < 200; ++j) {
    Entry entry = tables[0].entries[(sum + i) % n];
    sum = sum * 3 + entry.key + (entry.value.x ^ entry.value.y);
  }
  dst[i] = sum;
}
