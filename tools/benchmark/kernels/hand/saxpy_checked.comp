// No copy: one uniform test replaces the checks. The sizes are limited so that no index wraps.
#version 450
#extension GL_EXT_control_flow_attributes : require
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer X { float x[]; };
layout(binding = 1) buffer Y { float y[]; };
layout(push_constant) uniform Shape { uint rows, columns; float alpha; };
#define CHECK(s, i) if ((i) >= uint(s.length())) return

void main() {
  uint column = gl_GlobalInvocationID.x, done = 0;
  if (column >= columns) return;
  if ((rows | columns) < 0x10000 && rows * columns <= uint(min(x.length(), y.length())))
    for (uint at = column; done < rows; ++done, at += columns) y[at] += alpha * x[at];
  for (uint row = done; row < rows; ++row) {
    uint at = row * columns + column;
    CHECK(x, at);
    float scaled = alpha * x[at];
    CHECK(y, at);
    y[at] += scaled;
  }
}
