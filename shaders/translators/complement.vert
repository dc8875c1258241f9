// GLSL ES 1.00 has no bitwise operations, so a negation and a difference do not become a complement.
// run: seeded
// check-not: OpNot
#version 450
layout(binding = 0) uniform Scene { int count; };
void main() { gl_Position = vec4(-count - 1); }
