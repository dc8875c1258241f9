// A blur that skips the taps outside an exactly sized image. The counter of its rows differs between invocations,
// but its count does not. Only the middle workgroup has all its taps.
// common-flags: --workgroup-min-reuse=8
// run: data=u32 groups=3,3 push=37,35 buffer=0=1295xu32=random
// want: loads/1.2 in-bounds
#version 450
layout(local_size_x = 16, local_size_y = 16) in;
layout(binding = 0) readonly buffer In { uint src[]; };
layout(binding = 1) buffer Out { uint dst[]; };
layout(push_constant) uniform Shape { int width, height; };

void main() {
  uint i = gl_GlobalInvocationID.x, sum = 0;
  ivec2 p = ivec2(gl_GlobalInvocationID.xy);
  if (p.x >= width || p.y >= height) return;
  for (int y = p.y - 3; y <= p.y + 3; ++y)
    for (int dx = -3; dx <= 3; ++dx)
      if (y >= 0 && y < height && p.x + dx >= 0 && p.x + dx < width) sum = sum * 3 + src[y * width + p.x + dx];
  dst[p.y * width + p.x] = sum;
}
