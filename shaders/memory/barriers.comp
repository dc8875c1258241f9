// A barrier shows stores to other invocations and brings theirs in. It does nothing to inputs and readonly buffers.
// run: data=u32 groups=2,1,1
// flags: --mem2reg --eliminate-redundant-loads --eliminate-dead-stores
// check-count: 5 OpLoad
#version 450
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer In { uint src[]; };
layout(binding = 1) buffer Out { uint dst[]; };
shared uint slots[64];
void main() {
  uint i = gl_LocalInvocationIndex, next = (i + 1) % 64;
  slots[i] = src[i];
  barrier();
  uint first = slots[next];
  barrier();
  slots[i] = first + src[gl_LocalInvocationIndex];
  barrier();
  dst[gl_GlobalInvocationID.x] = first * 3 + slots[next];
}
