// A step of a recurrent network: two products in a row, of different depths, into one sum.
// measure: long push=64,64,128 group=1,1 buffers=64*128,128*64,64*64,64*64,64*64 want=hand
// measure: short push=4,4,4 buffers=4*4,4*4,4*4,4*4,4*4
// measure: rest push=64,50,75 group=1,1 buffers=64*75,75*50,64*50,50*50,64*50
// measure: edge push=43,37,70 group=2,2 buffers=43*70,70*37,43*37,37*37,43*37
#version 450
layout(local_size_x = 16, local_size_y = 16) in;
layout(binding = 0) readonly buffer X { float inputs[]; };
layout(binding = 1) readonly buffer W { float w[]; };
layout(binding = 2) readonly buffer H { float state[]; };
layout(binding = 3) readonly buffer U { float u[]; };
layout(binding = 4) writeonly buffer Out { float next[]; };
layout(push_constant) uniform Shape { uint batch, hidden, features; };

void main() {
  uint item = gl_GlobalInvocationID.y, unit = gl_GlobalInvocationID.x;
  if (item >= batch || unit >= hidden) return;
  float sum = 0.0;
  for (uint f = 0; f < features; ++f) sum += inputs[item * features + f] * w[f * hidden + unit];
  for (uint h = 0; h < hidden; ++h) sum += state[item * hidden + h] * u[h * hidden + unit];
  next[item * hidden + unit] = max(sum, 0.0);
}
