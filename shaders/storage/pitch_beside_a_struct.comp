// `row[i]` looks like a block with the pitch i, but at the same level the other stores pick a member of a struct.
// run: data=u32 groups=1,1,1
#version 450
layout(local_size_x = 4) in;
struct Box { uint count; uint row[3]; };
struct Slot { Box box; uint row[3]; };
layout(binding = 0) readonly buffer Input { uint words[]; };
layout(binding = 1) buffer Slots { Slot slots[]; };
void main() {
  uint id = gl_LocalInvocationIndex, i = words[id] % 3;
  for (uint j = words[id + 4] % 2; j < 3; ++j) {
    uint last = slots[id].row[2];
    slots[id].box.count = j;
    slots[id].box.row[1] = last;
    slots[id].row[i] = last + j;
  }
}
