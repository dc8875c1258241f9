// A physical pointer may point into any buffer, and at what any other one points to.
// flags: --mem2reg --eliminate-redundant-loads --eliminate-dead-stores
// check-count: 4 OpLoad %uint
// check-count: 4 OpStore
#version 450
#extension GL_EXT_buffer_reference : require
layout(buffer_reference) buffer Cell { uint value; };
layout(push_constant) uniform Cells { Cell a; Cell b; };
layout(binding = 0) readonly buffer In { uint bound; };
void main() {
  a.value = bound;
  b.value = bound + 1;
  b.value = a.value + 2;
  a.value = bound;
}
