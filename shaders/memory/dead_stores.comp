// Stores go if they are surely overwritten, change nothing, or are to something that nothing reads.
// run: data=u32 groups=1,1,1
// want: no-locals no-private no-workgroup
// flags: --mem2reg --eliminate-redundant-loads --eliminate-dead-stores --remove-unread-stores
// check-count: 2 OpStore
#version 450
layout(local_size_x = 64) in;
layout(binding = 0) buffer In { uint src[]; };
layout(binding = 1) buffer Out { uvec2 dst[]; };
layout(binding = 2) buffer Flags { uint flags[]; };
shared uint unread[64];
uint forgotten;
void main() {
  uint i = gl_GlobalInvocationID.x, histogram[4];
  dst[i].x = 1;
  if (src[i] % 2 == 0) flags[i] = 1;
  for (uint j = 0; j < 4; ++j) histogram[src[i] % 4] += j;
  dst[i] = uvec2(src[i], 2);
  src[i] = src[i];
  unread[i] = i;
  forgotten = i;
}
