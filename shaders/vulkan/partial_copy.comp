// Only the start of the buffer is copied, and no more of it need be bound. So the local is not read at its source.
// flags: --mem2reg --forward-copies
// check: OpVariable .* Function
#version 460
layout(local_size_x = 4) in;
layout(binding = 0) uniform Table { uvec4 rows[64]; };
layout(binding = 1) buffer Out { uvec4 dst[]; };
void main() {
  uvec4 copy[64];
  copy[0] = rows[0];
  copy[1] = rows[1];
  uint i = gl_LocalInvocationIndex;
  uvec4 row = copy[i];
  if (i < 2) dst[i] = row;
}
