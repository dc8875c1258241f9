// A store past the end of a buffer may be discarded, so the row is not read back from there.
// run: push=5 buffer=0=8xu32 buffer=1=160xu32
// result: 0=8xu32=70,75,80,85,90,95,100,105
#version 460
layout(local_size_x = 8) in;
struct Row { uint c[40]; };
layout(binding = 0) buffer Out { uint o[]; };
layout(binding = 1) buffer Dbg { Row rows[]; };   // shorter than the dispatch, or a null descriptor
layout(push_constant) uniform P { uint n; };
void main() {
  uint me = gl_GlobalInvocationID.x;
  Row r;
  for (uint j = 0; j < 40; ++j) r.c[j] = me + j;
  uint sum = 0;
  for (uint j = 0; j < n; ++j) sum += r.c[(j * 7) % 40];
  rows[me] = r;       // discarded when out of range
  o[me] = sum;
}
