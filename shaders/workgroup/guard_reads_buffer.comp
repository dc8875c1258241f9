// Whether 'Values' is read depends on loaded data, so only 'Keys' is copied, and only where all invocations read it.
// common-flags: --workgroup-min-reuse=1
// run: data=u32 groups=2 push=128,1000,64
// want: loads/10 in-bounds
// run: data=u32 groups=2 push=100,300,0 buffer=2=1xu32=0
// want: same-traffic
// check-count: 1 OpVariable .* Workgroup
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
