// Already tiled: a workgroup owns 128x128 outputs and steps k by 16. The 128x16 and 16x128 tiles fill 16 KiB exactly.
// run: data=f32 groups=2,2,1
// want: loads/32
// flags: --remarks
// check-message: copied .*128x16 of 'A'.* to workgroup memory for the loop at depth 2: 16.0 KiB
#version 450
layout(local_size_x = 16, local_size_y = 16) in;
layout(binding = 0) readonly buffer A { float a[]; };
layout(binding = 1) readonly buffer B { float b[]; };
layout(binding = 2) buffer C { float c[]; };

void main() {
  uvec2 first = gl_WorkGroupID.xy * 128 + gl_LocalInvocationID.xy * 8;
  float sum[8][8];
  for (uint y = 0; y < 8; ++y) for (uint x = 0; x < 8; ++x) sum[y][x] = 0.0;
  for (uint k0 = 0; k0 < 256; k0 += 16)
    for (uint i = 0; i < 16; ++i)
      for (uint y = 0; y < 8; ++y)
        for (uint x = 0; x < 8; ++x)
          sum[y][x] += a[(first.y + y) * 256 + k0 + i] * b[(k0 + i) * 256 + first.x + x];
  for (uint y = 0; y < 8; ++y) for (uint x = 0; x < 8; ++x) c[(first.y + y) * 256 + first.x + x] = sum[y][x];
}
