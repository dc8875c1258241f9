// Invocations of a patch see each other's outputs across a barrier.
// check-count: 2 OpLoad %v2float
// check-count: 3 OpStore
#version 450
layout(vertices = 2) out;
layout(location = 0) out vec2 corner[];
void main() {
  corner[gl_InvocationID] = vec2(gl_InvocationID);
  barrier();
  vec2 first = corner[0];
  barrier();
  corner[gl_InvocationID] = first + 1;
  barrier();
  vec2 second = corner[0];
  barrier();
  corner[gl_InvocationID] = first * second;
}
