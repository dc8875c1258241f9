// The invocation id is below the number of output vertices. It may still be the last of them.
// check-not: OpULessThan %bool %\w+ %uint_3|OpUGreaterThanEqual %bool %\w+ %uint_3
// check: OpUGreaterThanEqual %bool %\w+ %uint_2
#version 450
layout(vertices = 3) out;
layout(location = 0) out float weight[];
void main() {
  if (uint(gl_InvocationID) >= 3u) return;
  weight[gl_InvocationID] = 1;
  if (uint(gl_InvocationID) >= 2u) return;
  gl_TessLevelInner[gl_InvocationID] = 2;
}
