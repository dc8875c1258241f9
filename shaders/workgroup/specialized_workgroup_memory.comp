// Nobody knows how much memory is left.
// common-flags: --workgroup-min-reuse=8
// check-count: 1 OpVariable .* Workgroup
// flags: --remarks
// check-message: sized by specialization
#version 450
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer In { uint src[]; };
layout(binding = 1) buffer Out { uint dst[]; };
layout(constant_id = 0) const uint kLength = 64;
shared uint own[kLength];

void main() {
  uint i = gl_GlobalInvocationID.x, sum = 0;
  own[i] = i;
  barrier();
  for (uint j = 0; j < 64; ++j) sum = sum * 3 + src[j];
  dst[i] = sum + own[63 - i];
}
