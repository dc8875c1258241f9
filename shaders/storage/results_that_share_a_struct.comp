// Two results reach their target through one store.
// run: data=u32 groups=1,1,1
// want: no-locals
#version 450
layout(local_size_x = 16) in;
struct Pair { uint first[40]; uint second[40]; uint tag; };
layout(binding = 0) readonly buffer In { uint src[]; };
layout(binding = 1) writeonly buffer Out { Pair pairs[]; };
void main() {
  uint i = gl_GlobalInvocationID.x;
  Pair pair;
  for (uint j = 0; j < 40; ++j) pair.first[j] = src[j] + i;
  for (uint j = 0; j < 40; ++j) pair.second[j] = src[j] * i;
  pair.tag = i;
  pairs[i] = pair;
}
