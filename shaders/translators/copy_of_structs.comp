// naga refuses OpCopyLogical, so a struct that is now read from the buffer loses its layout member by member.
// run: seeded
// check-not: OpCopyLogical
// check-not: OpVariable .* Function
#version 450
layout(local_size_x = 2) in;
struct Pair { uvec4 a, b; };
layout(binding = 0) uniform In { Pair pairs[2]; };
layout(binding = 1) buffer Out { uvec4 dst[]; };
shared Pair chosen[2];
void main() {
  Pair copy[2];
  copy[0].a = pairs[0].a;
  copy[0].b = pairs[0].b;
  copy[1].a = pairs[1].a;
  copy[1].b = pairs[1].b;
  uint i = gl_LocalInvocationIndex;
  chosen[i] = copy[i];
  barrier();
  dst[i] = chosen[1 - i].b;
}
