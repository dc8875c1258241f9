// Stores to all lanes become one, unless a lane is missing or something may read or write one in between.
// run: data=u32 groups=1,1,1
// flags: --mem2reg --combine-stores
// check-count: 1 OpCompositeConstruct %v2uint
// check-not: OpCompositeConstruct %v4uint
#version 450
layout(local_size_x = 64) in;
struct Slot { uvec4 partial; uvec2 full; uvec2 read; uvec2 written; uint seen; };
layout(binding = 1) buffer Out { Slot slots[]; };
void main() {
  uint i = gl_GlobalInvocationID.x;
  slots[i].full.y = i;
  slots[i].partial.x = 1;
  slots[i].partial.z = 2;
  slots[i].full.x = 3;
  slots[i].read.x = 4;
  slots[i].seen = slots[i].read[i & 1];
  slots[i].read.y = 5;
  slots[i].written.x = 6;
  slots[i].written[i & 1] = 7;
  slots[i].written.y = 8;
}
