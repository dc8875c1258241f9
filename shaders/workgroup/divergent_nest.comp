// The scope lies in a loop and a switch that the invocations leave at different times.
// common-flags: --workgroup-min-reuse=8
// glslang: -gVS
// run: data=u32 groups=2 push=90
// want: no-workgroup
#version 450
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer In { uint src[]; };
layout(binding = 1) buffer Out { uint dst[]; };
layout(push_constant) uniform Shape { uint n; };

void main() {
  uint i = gl_GlobalInvocationID.x, sum = 0;
  for (uint row = 0; row < 2 + i % 3; ++row) {
    if (i % 11 == row) continue;
    switch (i % 8) {
    case 0: sum += 7;
    default:
      for (uint j = 0; j < n; ++j) {
        sum = sum * 3 + src[row * n + j];
        if (j == i + 30 && row == 2) return;
      }
      break;
    case 1: sum ^= row;
    }
    dst[i] += sum;
  }
}
