// Only the dynamically indexed member of a struct stays in memory, also where the struct is copied whole.
// run: data=u32 groups=1,1,1
// flags: --mem2reg --split-aggregates --mem2reg
// check-count: 1 OpVariable .* Function
// check: OpVariable %_ptr_Function__arr_uint_uint_4 Function
#version 450
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer In { uint src[]; };
layout(binding = 1) buffer Out { uint dst[]; };
struct Stack { uint count; uint items[4]; };
struct State { uvec2 seed; Stack stack; };
void main() {
  uint i = gl_GlobalInvocationID.x;
  State state = State(uvec2(src[i], 3), Stack(0, uint[](9, 8, 7, 6)));
  for (uint j = 0; j < 4; ++j) {
    if ((state.seed.x >> j & 1) == 1) state.stack.items[state.stack.count++] = j;
  }
  Stack copy = state.stack;
  dst[i] = copy.count + copy.items[1] * state.seed.y + state.stack.items[i % 4];
}
