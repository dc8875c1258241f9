// naga refuses a bitwise operation on a signed and an unsigned value, so the cast stays.
// check: OpBitcast %uint
#version 450
void main() { uint i = uint(gl_VertexIndex); gl_Position = vec4(float((i << 1) & 2u), float(i & 2u), 0, 1); }
