// For MSL, SPIRV-Cross flattens an input that the shader interpolates itself, so a dynamic index needs the local copy.
// check: OpVariable .* Function
#version 450
layout(location = 0) in vec4 colors[3];
layout(location = 3) flat in int chosen;
layout(location = 0) out vec4 color;
void main() {
  vec4 copy[3] = colors;
  color = copy[chosen] + interpolateAtCentroid(colors[0]);
}
