#version 450
// The example that tools/run.sh shows.
layout(location = 0) in vec3 radiance;
layout(location = 0) out vec4 color;

float luminance(vec3 c) { return dot(c, vec3(0.2126, 0.7152, 0.0722)); }

void main() {
  float exposure = 2.0;
  vec3 exposed = radiance * exposure;
  if (exposure > 1.0) exposed /= 1.0 + luminance(exposed);
  color = vec4(exposed, 1.0);
}
