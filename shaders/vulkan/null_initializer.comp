// Vulkan lets only OpConstantNull initialize Workgroup memory.
// target-env: vulkan1.3
// check: OpConstantNull %uint
#version 450
#extension GL_EXT_null_initializer : require
layout(local_size_x = 64) in;
layout(binding = 0) buffer B { uint result[]; };
shared uint counter = {};
void main() { result[gl_LocalInvocationIndex] = atomicAdd(counter, 1u); }
