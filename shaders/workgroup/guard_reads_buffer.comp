// Few elements pass the guard, so finding out whether anyone wants 'Values' means reading most of 'Keys'. Asking that
// for every tile would cost as many loads as the copy saves. The second run never reads 'Values'.
// common-flags: --workgroup-min-reuse=8
// run: data=u32 groups=2 push=100,4000,50
// want: loads/10 in-bounds
// run: data=u32 groups=2 push=100,300,0 buffer=2=1xu32=0
// want: in-bounds
#version 450
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer Keys { uint keys[]; };
layout(binding = 1) buffer Out { uint dst[]; };
layout(binding = 2) readonly buffer Values { uint values[]; };
layout(push_constant) uniform Shape { uint n, count, matched; };

void main() {
  uint i = gl_GlobalInvocationID.x;
  if (i >= n) return;
  uint sum = i;
  for (uint j = 0; j < count; ++j)
    if (i % 64 < matched && keys[j] % 1024 == i) sum = sum * 3 + values[j];
  dst[i] = sum;
}
