// Each invocation reads back its own earlier store; a neighbour must not copy that element before it is written.
// common-flags: --workgroup-min-reuse=8
// run: data=u32 groups=1,1,1
// want: -
// flags: --remarks
// check-message: 'Data' is not copied .* it may be written
#version 450
layout(local_size_x = 64) in;
layout(binding = 0) buffer Data { uint data[]; };
layout(binding = 1) buffer Out { uint dst[]; };
void main() {
  uint i = gl_LocalInvocationID.x, sum = 0;
  data[127 - i] = i * 7;
  for (uint j = 0; j < 64; ++j) sum = sum * 3 + data[j] + data[127 - i];
  dst[i] = sum;
}
