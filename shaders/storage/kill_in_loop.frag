// The stores before a discard take effect, so they cannot wait for the end of the loop.
// glslang: -g
// flags: --remarks
// check-message: \.frag:13:\d+: note: 'Counts' stays in memory in this loop: the loop holds a kill or demote
// check-count: 1 OpStore
#version 450
layout(binding = 0) buffer Counts { uint counts[]; };
layout(location = 0) flat in uint pixel;
layout(location = 1) flat in uint n;

void main() {
  for (uint j = 0; j < n; ++j) {
    counts[pixel] += j;
    if (j == 5) discard;
  }
}
