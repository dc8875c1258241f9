// Another module may compute the same Invariant output, so nothing folds.
// run: seeded
// flags: --fast-math
// check-count: 1 OpFAdd
// check-count: 1 OpFDiv
// check-count: 2 OpVectorTimesScalar
#version 450
layout(location = 0) in vec4 p;
invariant gl_Position;
void main() { gl_Position = (p * 2.0) * 3.0 / vec4(2) + vec4(0); }
