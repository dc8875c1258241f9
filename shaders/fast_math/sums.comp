// Constants are merged and terms cancel, for each order and sign. Each result takes at most one operation.
// run: data=f32
// flags: --fast-math
// check-count: 10 OpF(Add|Sub|Mul|Negate)
#version 450
layout(local_size_x = 16) in;
layout(binding = 0) readonly buffer In { vec2 src[]; };
layout(binding = 1) buffer Out { float dst[][16]; };
#define put(n, value) dst[gl_LocalInvocationIndex][n] = value
void main() {
  float x = src[gl_LocalInvocationIndex].x, y = src[gl_LocalInvocationIndex].y + 0.0, zero = 0.0;
  put(0, (x + 1.25) + 2.0);
  put(1, 3.5 - (x - 1.0));
  put(2, (7.25 - x) - 2.0);
  put(3, 9.5 - (2.0 - x));
  put(4, -(x + 1.5));
  put(5, zero - y);
  put(6, x - x);
  put(7, (x - y) + y);
  put(8, (x + y) - x);
  put(9, x - (x + y));
  put(10, (y - x) - y);
  put(11, y - (y - x));
  put(12, x * 2.0 + x * 3.0);
  put(13, y - y * 0.25);
  put(14, -(x * 1.0 + 100.0) + 0.5);
}
