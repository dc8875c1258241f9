// Each loop runs whole tiles, then what is left. Both use the same tiles.
#version 450
#extension GL_EXT_control_flow_attributes : require
layout(local_size_x = 16, local_size_y = 16) in;
layout(binding = 0) readonly buffer X { float inputs[]; };
layout(binding = 1) readonly buffer W { float w[]; };
layout(binding = 2) readonly buffer H { float state[]; };
layout(binding = 3) readonly buffer U { float u[]; };
layout(binding = 4) writeonly buffer Out { float next[]; };
layout(push_constant) uniform Shape { uint batch, hidden, features; };
const int T = 32;
shared float ta[16][T], tb[T][16];

void main() {
  uint item = gl_GlobalInvocationID.y, unit = gl_GlobalInvocationID.x;
  uint x = gl_LocalInvocationID.x, y = gl_LocalInvocationID.y, f = 0, h = 0;
  uvec2 last = gl_WorkGroupID.xy * 16 + 15;
  bool whole = last.y < batch && last.x < hidden;
  float sum = 0.0;
  if (whole) {
    for (uint ia = item * features + x, ib = y * hidden + unit; f + T <= features; f += T, ia += T, ib += T * hidden) {
      float a0 = inputs[ia], a1 = inputs[ia + 16];
      float b0 = w[ib], b1 = w[ib + 16 * hidden];
      ta[y][x] = a0; ta[y][x + 16] = a1;
      tb[y][x] = b0; tb[y + 16][x] = b1;
      barrier();
      [[unroll]] for (uint t = 0; t < T; ++t) sum += ta[y][t] * tb[t][x];
      barrier();
    }
  }
  bool inside = item < batch && unit < hidden;
  if (inside)
    for (; f < features; ++f) sum += inputs[item * features + f] * w[f * hidden + unit];
  if (whole) {
    for (uint ia = item * hidden + x, ib = y * hidden + unit; h + T <= hidden; h += T, ia += T, ib += T * hidden) {
      float a0 = state[ia], a1 = state[ia + 16];
      float b0 = u[ib], b1 = u[ib + 16 * hidden];
      ta[y][x] = a0; ta[y][x + 16] = a1;
      tb[y][x] = b0; tb[y + 16][x] = b1;
      barrier();
      [[unroll]] for (uint t = 0; t < T; ++t) sum += ta[y][t] * tb[t][x];
      barrier();
    }
  }
  if (!inside) return;
  for (; h < hidden; ++h) sum += state[item * hidden + h] * u[h * hidden + unit];
  next[item * hidden + unit] = max(sum, 0.0);
}
