// The variables of a split struct are declared as its parts.
// glslang: -gV
// flags: --mem2reg --split-aggregates --mem2reg
// check: DebugDeclare .* %uint_1$
// check: DebugValue .* %uint_0$
#version 450
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer In { uint src[]; };
layout(binding = 1) buffer Out { uint dst[]; };
struct Stack { uint count; uint items[4]; };
void main() {
  Stack stack;
  stack.count = src[0];
  stack.items[stack.count] = 1;
  dst[0] = stack.items[src[1]];
}
