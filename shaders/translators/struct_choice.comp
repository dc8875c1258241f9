// naga refuses OpSelect of a struct, so the branch stays.
// run: data=u32
// check-not: OpSelect %Pair
// check: OpPhi %Pair
#version 450
layout(local_size_x = 4) in;
struct Pair { uint a, b; };
layout(binding = 0) buffer Out { uint dst[]; };
shared Pair pairs[4];
void main() {
  uint i = gl_LocalInvocationIndex;
  pairs[i] = Pair(i, dst[i]);
  barrier();
  Pair first = pairs[0], last = pairs[3];
  barrier();
  if (i > 1) first = last;
  pairs[i] = first;
  barrier();
  dst[i] = pairs[3 - i].b;
}
