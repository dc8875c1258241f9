// A store to a[i - 1] leaves a[i] alone, so the first store is forwarded to the load.
// The two loads that stay are those of the push constants.
// check-count: 2 OpLoad
// run: data=u32 groups=1,1,1 push=5,9
// result: 0=1xu32=10
#version 450
layout(local_size_x = 1) in;
layout(binding = 0) buffer A { uint a[]; };
layout(push_constant) uniform P { uint i; uint v; };
void main() {
  a[i] = v;
  a[i - 1u] = 7u;
  a[0] = a[i] + 1u;
}
