// GLSL ES 1.00 has no array constructors, so the elements are still stored one by one.
// check-count: 3 OpStore
#version 450
layout(location = 0) in vec4 position;
layout(location = 0) out float weights[2];
void main() {
  weights[0] = position.x;
  weights[1] = position.y;
  gl_Position = position;
}
