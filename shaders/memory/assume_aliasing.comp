// Buffers at different bindings are apart, unless the user says that they may not be. Restrict ones still are.
// flags: --mem2reg --eliminate-redundant-loads
// check-count: 2 OpLoad
// flags: --assume-aliasing --mem2reg --eliminate-redundant-loads
// check-count: 3 OpLoad
#version 450
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer In { uint plain; };
layout(binding = 1) buffer Out { uint dst[]; };
layout(binding = 2) restrict buffer Own { uint own; };
void main() {
  dst[0] = plain + own;
  dst[1] = plain * own;
}
