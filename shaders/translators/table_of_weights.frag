// GLSL ES 1.00 has no array constructors, so the stores do not become an initializer.
// run: seeded
// check-not: OpConstantComposite %_arr
#version 450
layout(location = 0) in vec4 taps;
layout(location = 0) out vec4 color;
void main() {
  float weights[3];
  weights[0] = 0.5;
  weights[1] = 0.25;
  weights[2] = 0.125;
  color = vec4(0);
  for (int i = 0; i < 3; ++i) color += taps[i] * weights[i];
}
