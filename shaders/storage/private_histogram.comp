// Data picks the bin, so a local array could not stay in registers. Naming the binding promotes it all the same.
// run: push=100
// flags: --promote-storage --remarks
// check-message: its indices would not become constant
// want: same-traffic
// flags: --promote-storage --promote-bindings=0:1
// want: stores/10
#version 450
layout(local_size_x = 8) in;
layout(binding = 0) readonly buffer In { uint src[]; };
layout(binding = 1) buffer Out { uint dst[]; };
layout(push_constant) uniform Shape { uint n; };

void main() {
  uint i = gl_GlobalInvocationID.x;
  for (uint j = 0; j < n; ++j) dst[i * 8 + (src[j * 8 + i] & 7)] += 1;
}
