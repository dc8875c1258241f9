// Two variables of one binding are the same memory, even if one is readonly and restrict.
// run: data=u32 groups=1,1,1
// flags: --mem2reg --eliminate-redundant-loads --eliminate-dead-stores
#version 450
layout(local_size_x = 64) in;
layout(binding = 0) readonly restrict buffer Words { uint words[]; };
layout(binding = 0) buffer Pairs { uvec2 pairs[]; };
layout(binding = 1) buffer Out { uint dst[]; };
void main() {
  uint i = gl_GlobalInvocationID.x, at = 2 * i + 1, before = words[at];
  pairs[i].y = before + 9;
  dst[i] = words[at] * 3 + before;
  pairs[i].y = 0;
}
