// For GLSL ES 1.00, SPIRV-Cross would assign to the call that it makes of the transpose, so a copy comes between.
// run: seeded
// check: OpCopyObject %mat4v4float
#version 450
layout(location = 0) in vec4 position;
layout(binding = 0) uniform Scene { mat4 view; };
void main() {
  mat4 rotation = transpose(view);
  rotation[0][3] = 0;
  rotation[1][3] = 0;
  gl_Position = rotation * position;
}
