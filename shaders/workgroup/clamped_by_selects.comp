// Rust writes min and max as selects.
// The window of the middle workgroup just fits in the first run, and lacks a column in the second.
// run: groups=3,3 push=35,35 buffer=0=1225xu32=random
// want: loads/1.2 in-bounds
// run: groups=3,3 push=34,35 buffer=0=1190xu32=random
// want: same-traffic
// flags: --remarks
// check-message: copied 22x22 of 'A'
#version 450
layout(local_size_x = 16, local_size_y = 16) in;
layout(binding = 0) readonly buffer A { uint a[]; };
layout(binding = 1) readonly buffer B { uint b[]; };
layout(binding = 2) buffer C { uint c[]; };
layout(push_constant) uniform Shape { int w, h; };

void main() {
  ivec2 p = ivec2(gl_GlobalInvocationID.xy), size = ivec2(w, h);
  if (any(greaterThanEqual(p, size))) return;
  uint sum = 0;
  for (int dy = -3; dy <= 3; ++dy)
    for (int dx = -3; dx <= 3; ++dx) {
      int x = p.x + dx < 0 ? 0 : p.x + dx, y = max(min(h - 1, p.y + dy), 0);
      sum = sum * 3 + a[y * w + (x >= w ? w - 1 : x)];
    }
  c[p.y * w + p.x] = sum;
}
