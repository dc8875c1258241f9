// y += alpha * x down each column, with Rust's bounds checks. A failed check keeps the stores before it.
// measure: long push=256,128,2.0 group=1 buffers=256*128,256*128 want=hand
// measure: short push=4,128,2.0 group=1 buffers=4*128,4*128
// measure: rest push=75,128,2.0 group=1 buffers=75*128,75*128
// measure: edge push=70,100,2.0 group=1 buffers=70*100,70*100
// measure: cut push=70,128,2.0 group=1 buffers=70*128,5220
#version 450
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer X { float x[]; };
layout(binding = 1) buffer Y { float y[]; };
layout(push_constant) uniform Shape { uint rows, columns; float alpha; };
#define CHECK(s, i) if ((i) >= uint(s.length())) return

void main() {
  uint column = gl_GlobalInvocationID.x;
  if (column >= columns) return;
  for (uint row = 0; row < rows; ++row) {
    uint at = row * columns + column;
    CHECK(x, at);
    float scaled = alpha * x[at];
    CHECK(y, at);
    y[at] += scaled;
  }
}
