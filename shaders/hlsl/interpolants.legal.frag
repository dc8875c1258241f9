// The reference for interpolants.frag.
#version 450
layout(location = 0) in vec4 a;
layout(location = 1) in vec4 b;
layout(location = 2) in vec2 list[2];
layout(location = 0) out vec4 color;

void main() {
  const vec2 offset = vec2(3, -2) / 16;
  vec4 atA = interpolateAtOffset(a, offset), atB = interpolateAtOffset(b, offset);
  vec2 first = interpolateAtOffset(list[0], offset), second = interpolateAtOffset(list[1], offset);
  uvec2 pixel = uvec2(gl_FragCoord.xy);
  color = vec4(pixel.x % 2 == 0 ? vec2(atB.y, atA.w) : atA.zx, pixel.y % 2 == 0 ? first : second);
}
