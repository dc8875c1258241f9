// An offset that turns out constant becomes a ConstOffset, and goes if it is zero.
// run: seeded
// check-count: 1 ConstOffset
// check-not: \bOffset
#version 450
layout(binding = 0) uniform sampler2D image;
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 colour;
vec4 gather(ivec2 offset) { return textureGatherOffset(image, uv, offset, 1); }
void main() { colour = gather(ivec2(1, -2)) + gather(ivec2(0)); }
