// A load of a struct shrinks to the member that is used, which is still read before the store.
// run: data=u32 groups=1,1,1
// want: loads/8
#version 450
layout(local_size_x = 64) in;
struct Record { uint key; uint payload[7]; };
layout(binding = 0) buffer In { Record records[]; };
layout(binding = 1) buffer Out { uint dst[]; };
void main() {
  uint i = gl_GlobalInvocationID.x;
  Record old = records[i];
  records[i].payload[2] = 0;
  dst[i] = old.payload[2];
}
