// Copies through a physical pointer keep their alignment, and a result can be built behind one.
// flags: --remarks
// check-message: is kept in a local for this loop: 4 elements
// check-message: 'row.*' is built in its target
// check-not: OpVariable .* Function
#version 450
#extension GL_EXT_buffer_reference : require
layout(local_size_x = 8) in;
struct Row { float cell[50]; };
layout(buffer_reference) buffer Sums { vec4 sums[8]; Row rows[]; };
layout(push_constant) uniform Shape { Sums data; uint n; };

void main() {
  uint i = gl_LocalInvocationIndex;
  for (uint j = 0; j < n; ++j) data.sums[i].xy += data.sums[i].zw;
  Row row;
  for (uint k = 0; k < 50; ++k) row.cell[k] = float(k * n);
  data.rows[i] = row;
}
