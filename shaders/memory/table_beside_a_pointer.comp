// A member that is never stored becomes zero in a table, but a physical pointer has no null constant.
// flags: --mem2reg --forward-copies
#version 450
#extension GL_EXT_buffer_reference : require
layout(local_size_x = 64) in;
layout(buffer_reference) buffer Ref { uint word; };
layout(binding = 1) buffer Out { uint dst[]; };
struct Table { uint primes[4]; Ref unused; };
void main() {
  Table table;
  table.primes = uint[](2, 3, 5, 7);
  dst[gl_GlobalInvocationID.x] = table.primes[gl_GlobalInvocationID.x % 4];
}
