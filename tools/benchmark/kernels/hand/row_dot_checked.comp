// No copy: one uniform test replaces the checks. The sizes are limited so that no index wraps.
#version 450
#extension GL_EXT_control_flow_attributes : require
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer A { float a[]; };
layout(binding = 1) readonly buffer B { float b[]; };
layout(binding = 2) writeonly buffer C { float c[]; };
layout(push_constant) uniform Shape { uint m, k; };
#define CHECK(s, i) if ((i) >= uint(s.length())) return

void main() {
  uint row = gl_GlobalInvocationID.x, done = 0;
  if (row >= m) return;
  float sum = 0.0;
  if ((m | k) < 0x10000 && min(gl_WorkGroupID.x * 64 + 64, m) * k <= uint(min(a.length(), b.length())))
    for (uint first = row * k; done < k; ++done) sum += a[first + done] * b[first + done];
  for (uint i = done; i < k; ++i) {
    CHECK(a, row * k + i);
    float x = a[row * k + i];
    CHECK(b, row * k + i);
    sum += x * b[row * k + i];
  }
  CHECK(c, row);
  c[row] = sum;
}
