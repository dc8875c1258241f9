// Any number of results may go to one buffer.
// run: data=u32 groups=1,1,1
// want: no-locals
#version 450
layout(local_size_x = 16) in;
struct Row { uint cell[40]; };
layout(binding = 0) readonly buffer In { uint src[]; };
layout(binding = 1) writeonly buffer Out { Row rows[]; };
Row scaled(uint factor) {
  Row row;
  for (uint j = 0; j < 40; ++j) row.cell[j] = src[j] * factor;
  return row;
}
void main() {
  uint i = gl_GlobalInvocationID.x * 6;
  rows[i] = scaled(i);
  rows[i + 1] = scaled(i + 1);
  rows[i + 2] = scaled(i + 2);
  rows[i + 3] = scaled(i + 3);
  rows[i + 4] = scaled(i + 4);
  rows[i + 5] = scaled(i + 5);
}
