// An image and a sampler are passed down, and combined on the other side of an early return.
// run: seeded
// want: no-calls no-locals
// flags: --inline
// want: no-calls
#version 450

layout(binding = 0) uniform texture2D image;
layout(binding = 1) uniform sampler filtering;
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 result;
vec2 fold(vec2 p) {
  for (int i = 0; i < 3; ++i) {
    if (p.x < 0.5) return p;
    p *= 0.5;
  }
  return p.yx;
}
vec4 look(texture2D t, sampler s, vec2 p) { return textureLod(sampler2D(t, s), fold(p), 0.0); }
void main() { result = look(image, filtering, uv) + look(image, filtering, uv * 3.0); }
