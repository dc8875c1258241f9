// A 9x9 mean, padded with zeros by a conditional expression in a helper.
// measure: long push=64,64 group=1,1 buffers=64*64,64*64 want=hand
// measure: short push=4,4 buffers=4*4,4*4
// measure: corner push=64,64 buffers=64*64,64*64
// measure: edge push=43,37 group=2,2 buffers=43*37,43*37
#version 450
layout(local_size_x = 16, local_size_y = 16) in;
layout(binding = 0) readonly buffer In { float src[]; };
layout(binding = 1) writeonly buffer Out { float dst[]; };
layout(push_constant) uniform Shape { int width, height; };

float pixel(int x, int y) {
  bool inside = x >= 0 && x < width && y >= 0 && y < height;
  return inside ? src[y * width + x] : 0.0;
}

void main() {
  int x = int(gl_GlobalInvocationID.x), y = int(gl_GlobalInvocationID.y);
  float sum = 0.0;
  for (int j = 0; j < 9; j++)
    for (int i = 0; i < 9; i++) sum += pixel(x + i - 4, y + j - 4);
  if (x < width && y < height) dst[y * width + x] = sum / 81.0;
}
