// A large value is loaded again behind a branch, rather than kept. A small one is kept.
// run: data=u32
// flags: --eliminate-redundant-loads
// check-count: 2 OpLoad %Large
// check-count: 1 OpLoad %Small
#version 450
layout(local_size_x = 1) in;
struct Large { uint words[40]; };
struct Small { uint words[4]; };
layout(binding = 0) readonly buffer In { Large large; Small small; uint again; } src;
layout(binding = 1) buffer Out { Large large[2]; Small small[2]; } dst;
void main() {
  dst.large[0] = src.large;
  dst.small[0] = src.small;
  if (src.again != 0) {
    dst.large[1] = src.large;
    dst.small[1] = src.small;
  }
}
