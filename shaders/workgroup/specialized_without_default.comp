// The default of 1 says nothing about the size that the host will ask for.
// flags: --remarks
// check-message: the default workgroup size is 1; give the real one
// flags: --set-spec-const-default-value=0:64 -O
// check: OpControlBarrier
#version 450
layout(local_size_x_id = 0) in;
layout(binding = 0) readonly buffer In { uint src[]; };
layout(binding = 1) buffer Out { uint dst[]; };

void main() {
  uint i = gl_GlobalInvocationID.x, sum = 0;
  for (uint j = 0; j < 64; ++j) sum = sum * 3 + src[i + j];
  dst[i] = sum;
}
