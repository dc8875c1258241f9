// The address of one result is read from another, which must still hold it when both are built in their targets.
// run: data=u32 groups=1,1,1
// want: no-locals
#version 450
layout(local_size_x = 16) in;
struct Row { uint cell[40]; };
layout(binding = 0) readonly buffer In { uint src[]; };
layout(binding = 1) buffer Rows { Row rows[]; };
layout(binding = 2) buffer Places { uint last[]; };
shared Row places[16];
void main() {
  uint i = gl_GlobalInvocationID.x;
  Row place;
  Row row;
  for (uint j = 0; j < 40; ++j) place.cell[j] = i * 2 + (src[i + j] & 1);
  for (uint j = 0; j < 40; ++j) row.cell[j] = src[j] + i;
  rows[place.cell[src[i] & 7]] = row;
  places[gl_LocalInvocationIndex] = place;
  barrier();
  last[i] = places[15 - gl_LocalInvocationIndex].cell[39];
}
