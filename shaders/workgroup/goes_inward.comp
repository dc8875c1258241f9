// The rows of all trips together do not fit, so each trip of the outer loop makes its own copy.
// common-flags: --workgroup-min-reuse=8
// run: data=u32 groups=2
// want: loads/32
// flags: --workgroup-capacity=1 --remarks
// check-message: copied 200 of 'In' to workgroup memory for the loop at depth 2: 0.8 KiB
// want: loads/32
#version 450
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer In { uint src[]; };
layout(binding = 1) buffer Out { uint dst[]; };

void main() {
  uint i = gl_GlobalInvocationID.x, sum = 0;
  for (uint row = 0; row < 40; ++row)
    for (uint j = 0; j < 200; ++j) sum = sum * 3 + (src[row * 300 + j] ^ i);
  dst[i] = sum;
}
