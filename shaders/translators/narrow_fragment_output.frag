// In GLSL ES 1.00 every fragment output has four lanes, so a shorter one that is set lane by lane stays so.
// run: seeded
// check-count: 4 OpStore
#version 450
layout(location = 0) in vec3 tint;
layout(location = 0) out vec3 narrow;
layout(location = 1) out vec4 wide;
void main() {
  narrow.x = tint.z;
  narrow.y = tint.y;
  narrow.z = tint.x;
  wide.x = tint.x;
  wide.y = tint.z;
  wide.z = tint.y;
  wide.w = 1;
}
