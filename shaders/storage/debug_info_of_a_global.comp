// A debugger still finds a Private variable after it has become a local, and then a value.
// The glslangValidator beside older SPIRV-Tools crashes on it.
// min-spirv-tools: 2024.1
// glslang: -gVS
// run: push=5
// want: no-private no-locals
// check: DebugLocalVariable
// check: DebugValue
#version 450
layout(local_size_x = 8) in;
layout(binding = 0) buffer Out { uint dst[]; };
layout(push_constant) uniform Shape { uint n; };
uint total = 1;

void main() {
  total += n * gl_LocalInvocationIndex;
  dst[gl_LocalInvocationIndex] = total;
}
