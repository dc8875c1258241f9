// Volatile and coherent accesses all stay, and an atomic both reads and writes its place.
// run: data=u32 groups=1,1,1
// want: same-traffic
// flags: --mem2reg --eliminate-redundant-loads --eliminate-dead-stores
// want: same-traffic
#version 450
layout(local_size_x = 64) in;
layout(binding = 0) volatile buffer A { uint a[]; };
layout(binding = 1) buffer B { uint plain[64]; coherent uint b[]; };
void main() {
  uint i = gl_GlobalInvocationID.x;
  a[i] = 1;
  a[i] = a[i] + a[i];
  b[i] = 2;
  b[i] = 3;
  plain[i] = b[i] + b[i];
  atomicAdd(plain[i], 4);
  plain[i] = plain[i] * 2;
}
