// A tile for one row of a small window would be mostly unused, and would cost more loads than it saves. The test
// finds the row too short.
// common-flags: --workgroup-min-reuse=8
// run: data=u32 groups=4,4 push=64,64,1
// want: same-traffic
#version 450
layout(local_size_x = 16, local_size_y = 16) in;
layout(binding = 0) readonly buffer In { uint src[]; };
layout(binding = 1) buffer Out { uint dst[]; };
layout(push_constant) uniform Shape { int width, height, radius; };

void main() {
  ivec2 at = ivec2(gl_GlobalInvocationID.xy);
  uint sum = 0;
  for (int y = at.y - radius; y <= at.y + radius; ++y)
    for (int x = at.x - radius; x <= at.x + radius; ++x)
      if (x >= 0 && y >= 0 && x < width && y < height) sum += src[y * width + x];
  dst[at.y * width + at.x] = sum;
}
