// The copies that carry NonUniform fold away, and the pointer and the image must still have it.
// check-count: 3 OpDecorate .* NonUniform$
// check-not: OpCopyObject|OpIAdd
#version 450
#extension GL_EXT_nonuniform_qualifier : require
layout(binding = 0) uniform sampler2D images[];
layout(location = 0) flat in int index;
layout(location = 0) out vec4 colour;
void main() {
  int zero = 0;
  colour = textureLod(images[nonuniformEXT(index + zero)], vec2(0), 0);
}
