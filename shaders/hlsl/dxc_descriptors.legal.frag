// The reference for dxc_descriptors.spvasm.
#version 450
#extension GL_EXT_nonuniform_qualifier : require
layout(binding = 0) uniform texture2D grid[4];
layout(binding = 1) uniform texture2D plain;
layout(binding = 2) uniform sampler s;
layout(binding = 3) uniform texture2D list[2];
layout(location = 0) out vec4 color;

#define READ(t) textureLod(nonuniformEXT(sampler2D(t, s)), gl_FragCoord.xy * 0.03125, 0)

void main() {
  uvec2 pixel = uvec2(gl_FragCoord.xy);
  uint x = pixel.x % 2, y = pixel.y % 2;
  vec4 chosen = pixel.x > pixel.y ? READ(grid[nonuniformEXT(2 * y + 1 - x)]) : READ(plain);
  color = chosen - READ(list[nonuniformEXT(x)]) + READ(grid[nonuniformEXT(2 * y + x)]);
}
