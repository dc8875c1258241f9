// Two elements of a huge array are used, and it is copied whole: no value is made for the rest.
// run: data=u32 groups=1,1,1
// want: no-locals
// flags: --mem2reg
// want: no-locals
// check-not: OpCompositeConstruct
#version 450
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer In { uint src[]; };
layout(binding = 1) buffer Out { uint dst[]; };

void main() {
  uint i = gl_GlobalInvocationID.x, a[2000], b[2000];
  a[7] = src[i];
  a[1999] = i;
  b = a;
  dst[i] = b[7] * 3 + b[1999];
}
