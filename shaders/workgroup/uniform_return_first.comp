// Only the return that parts the invocations is delayed, so the count stays uniform.
// common-flags: --workgroup-min-reuse=8
// run: groups=2 push=100,0,0 buffer=0=200xu32=150,1,...
// want: loads/16
#version 450
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer In { uint src[]; };
layout(binding = 1) buffer Out { uint dst[]; };
layout(push_constant) uniform Shape { uint n, m, mode; };

void main() {
  uint i = gl_GlobalInvocationID.x;
  if (mode == 7) return;
  uint count = src[0], sum = i;
  if (i >= n) return;
  for (uint j = 0; j < count; ++j) sum = sum * 3 + src[j];
  dst[i] = sum;
}
