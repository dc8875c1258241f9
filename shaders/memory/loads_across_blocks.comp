// Loads take their value from a dominating load or store, past writes to other places.
// run: data=u32 groups=1,1,1
// flags: --mem2reg --eliminate-redundant-loads
// check-count: 3 OpLoad
#version 450
layout(local_size_x = 64) in;
layout(binding = 0) buffer In { uint src[]; };
layout(binding = 1) buffer Out { uvec2 dst[]; };
layout(binding = 2) buffer Other { uint first[64]; uint second[64]; };
void main() {
  uint i = gl_GlobalInvocationID.x;
  dst[i] = uvec2(src[i], 7);
  first[i] = second[i];
  if (src[i] % 2 == 0) first[i] = dst[i].y + src[gl_GlobalInvocationID.x];
  for (uint j = 0; j < 3; ++j) first[i] = second[i] + dst[i].x + j;
}
