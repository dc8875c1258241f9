// SPIRV-Cross could not translate the unsigned arithmetic of a test to GLSL ES 1.00.
// check-count: 1 OpLoopMerge
#version 450
layout(binding = 0) uniform Lights { int used; int count; vec4 lights[32]; };
layout(location = 0) in vec4 position;

void main() {
  vec4 sum = vec4(0);
  for (int i = 0; i < count; ++i) {
    if (i >= used) break;
    sum += lights[i] * position;
  }
  gl_Position = sum;
}
