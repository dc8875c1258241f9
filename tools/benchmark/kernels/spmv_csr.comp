// A sparse matrix in compressed rows times a vector. Bounds and columns are random data, so rows overlap or are empty.
// measure: long push=128 group=1 buffers=u32:129,u32:256,256,256,128
// measure: edge push=70 group=1 buffers=u32:71,u32:256,256,256,70
#version 450
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer Rows { uint rowStart[]; };
layout(binding = 1) readonly buffer Columns { uint column[]; };
layout(binding = 2) readonly buffer Values { float value[]; };
layout(binding = 3) readonly buffer X { float x[]; };
layout(binding = 4) writeonly buffer Y { float y[]; };
layout(push_constant) uniform Shape { uint rows; };

void main() {
  uint row = gl_GlobalInvocationID.x;
  if (row >= rows) return;
  float sum = 0.0;
  for (uint e = rowStart[row]; e < rowStart[row + 1]; ++e) sum += value[e] * x[column[e]];
  y[row] = sum;
}
