// A flag becomes a break even in a loop with barriers and atomics, if none of them runs on the way to that break.
// run: groups=2 push=5
// check-not: OpPhi %bool
// check-count: 1 OpBranchConditional
#version 450
layout(local_size_x = 16) in;
layout(std430, binding = 0) buffer Data { uint words[]; };
layout(push_constant) uniform Push { uint count; };

void main() {
  uint i = 0u;
  bool again;
  do {
    if (i < count) {
      atomicAdd(words[i++], gl_LocalInvocationIndex);
      barrier();
      again = true;
    } else {
      again = false;
    }
  } while (again);
}
