// The workgroup copies its pixels and a halo, and pads them with zeros as it copies.
#version 450
#extension GL_EXT_control_flow_attributes : require
layout(local_size_x = 16, local_size_y = 16) in;
layout(binding = 0) readonly buffer In { float src[]; };
layout(binding = 1) writeonly buffer Out { float dst[]; };
layout(push_constant) uniform Shape { int width, height; };

float pixel(int x, int y) {
  bool inside = x >= 0 && x < width && y >= 0 && y < height;
  return inside ? src[y * width + x] : 0.0;
}

const uint S = 24;
shared float tile[S * S];

void main() {
  int x = int(gl_GlobalInvocationID.x), y = int(gl_GlobalInvocationID.y);
  ivec2 first = ivec2(gl_WorkGroupID.xy) * 16 - 4;
  float value[3];
  [[unroll]] for (uint j = 0; j < 3; ++j) {
    uint e = gl_LocalInvocationIndex + 256 * j;
    if (e < S * S) value[j] = pixel(first.x + int(e % S), first.y + int(e / S));
  }
  [[unroll]] for (uint j = 0; j < 3; ++j) {
    uint e = gl_LocalInvocationIndex + 256 * j;
    if (e < S * S) tile[e] = value[j];
  }
  barrier();
  uint corner = gl_LocalInvocationID.y * S + gl_LocalInvocationID.x;
  float sum = 0.0;
  [[unroll]] for (uint j = 0; j < 9; j++)
    [[unroll]] for (uint i = 0; i < 9; i++) sum += tile[corner + j * S + i];
  if (x < width && y < height) dst[y * width + x] = sum / 81.0;
}
