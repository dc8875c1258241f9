// Vulkan allows only uniform indices into push constants, so this copy must stay.
// check: OpVariable .* Function
#version 450
layout(local_size_x = 64) in;
layout(push_constant) uniform Push { uint weights[4]; };
layout(binding = 1) buffer Out { uint dst[]; };
void main() {
  uint own[4] = weights;
  dst[gl_GlobalInvocationID.x] = own[gl_GlobalInvocationID.x % 4];
}
