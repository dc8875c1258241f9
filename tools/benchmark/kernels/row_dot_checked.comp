// The dot product of each pair of rows, with Rust's bounds checks. Nothing is read twice.
// measure: long push=128,256 group=1 buffers=128*256,128*256,128 want=hand
// measure: short push=128,4 group=1 buffers=128*4,128*4,128
// measure: rest push=128,75 group=1 buffers=128*75,128*75,128
// measure: edge push=100,70 group=1 buffers=100*70,100*70,100
// measure: cut push=128,70 group=1 buffers=128*70,7030,128
#version 450
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer A { float a[]; };
layout(binding = 1) readonly buffer B { float b[]; };
layout(binding = 2) writeonly buffer C { float c[]; };
layout(push_constant) uniform Shape { uint m, k; };
#define CHECK(s, i) if ((i) >= uint(s.length())) return

void main() {
  uint row = gl_GlobalInvocationID.x;
  if (row >= m) return;
  float sum = 0.0;
  for (uint i = 0; i < k; ++i) {
    CHECK(a, row * k + i);
    float x = a[row * k + i];
    CHECK(b, row * k + i);
    sum += x * b[row * k + i];
  }
  CHECK(c, row);
  c[row] = sum;
}
