// Any stage gets a version without checks.
// run: seeded
// flags: --remarks
// check-message: versioned without 1 check
#version 450
layout(binding = 0) readonly buffer Lights { vec4 lights[]; };
layout(push_constant) uniform Range { uint first, count; };
layout(location = 0) in vec4 normal;
layout(location = 0) out vec4 color;

void main() {
  color = normal;
  vec4 sum = normal;
  for (uint i = 0; i < 8 + count % 8; ++i) {
    if (first % 4 + i >= uint(lights.length())) return;
    sum = max(sum, lights[first % 4 + i] * normal);
  }
  color = sum;
}
