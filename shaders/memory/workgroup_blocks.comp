// Workgroup blocks overlay each other, so a store to one is neither dead nor invisible in the other.
// check-count: 3 OpStore
// check-count: 2 OpLoad
#version 450
#extension GL_EXT_shared_memory_block : require
layout(binding = 1) buffer Out { uint dst; };
shared Words { uint word; };
shared Floats { float real; };
void main() {
  real = 1;
  uint first = word;
  real = 2;
  dst = first + word;
}
