// Twice a pitch of 2^31 wraps to 0, so the two rows are one. The pitch is a lane of a vector in a buffer.
// run: push=20 buffer=2=2xu32=0,1
// want: stores/20
// run: push=20 buffer=2=2xu32=0,0x80000000
// run: push=20 buffer=2=2xu32=0,0
#version 450
layout(local_size_x = 8) in;
layout(binding = 0) readonly buffer In { uint src[]; };
layout(binding = 1) buffer Out { uint dst[]; };
layout(binding = 2) readonly buffer Sizes { uvec2 size; };
layout(push_constant) uniform Shape { uint n; };

void main() {
  uint i = gl_GlobalInvocationID.x * 8;
  for (uint j = 0; j < n; ++j) {
    uvec2 s = size;
    dst[i] += src[j] + s.x;
    dst[i + 2 * s.y] *= 3;
  }
}
