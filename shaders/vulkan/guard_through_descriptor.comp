// The guard reads through a descriptor whose index is only uniform where it stands, so no test may read it ahead.
// flags: --remarks --workgroup-min-reuse=0
// check-message: whether it is read depends on
// check-not: OpVariable .* Workgroup
#version 460
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer In { uint src[]; };
layout(binding = 1) writeonly buffer Out { uint dst[]; };
layout(binding = 2) readonly buffer Switches { uint isOn; } switches[2];
void main() {
  uint sum = 0;
  for (uint j = 0; j < 32; ++j) {
    if (switches[j & 1].isOn != 0) sum += src[gl_GlobalInvocationID.x + j];
  }
  dst[gl_GlobalInvocationID.x] = sum;
}
