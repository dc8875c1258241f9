// For MSL, SPIRV-Cross flattens the columns of a tessellation input, so a dynamic index needs the local copy. One that
// only picks the vertex does not.
// check: OpVariable %_ptr_Function__arr_mat4v4float
// check-not: OpVariable %_ptr_Function__arr_v4float
#version 450
layout(quads) in;
layout(location = 0) in mat4 frames[gl_MaxPatchVertices];
layout(location = 4) in vec4 offsets[gl_MaxPatchVertices];
layout(location = 5) patch in int chosen;
void main() {
  mat4 frameCopy[gl_MaxPatchVertices] = frames;
  vec4 offsetCopy[gl_MaxPatchVertices] = offsets;
  gl_Position = frameCopy[1][chosen] + offsetCopy[chosen];
}
