// A dominating comparison bounds a value, which decides the first inner test and not the second.
// run: data=u32 groups=1,1,1
// check-not: OpULessThan .* %uint_9$
// check: OpULessThan .* %uint_2$
#version 450
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer In { uint src[]; };
layout(binding = 1) buffer Out { uint dst[]; };
void main() {
  uint i = gl_GlobalInvocationID.x, x = src[i] & 15u;
  if (x < 4u) {
    if (x < 9u) dst[2u * i] = 1u;
    if (x < 2u) dst[2u * i + 1u] = 2u;
  }
}
