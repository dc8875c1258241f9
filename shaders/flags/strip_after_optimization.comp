#version 450
// The numbers of lines and columns are constants, which go with the debug information that used them.
// min-spirv-tools: 2024.1
// glslang: -gV
// flags: -O --strip-debug
// check-not: OpTypeInt 32 0
// flags: -Os --strip-nonsemantic
// check-not: OpTypeInt 32 0
// flags: -O --strip-debug --disable-pass=remove-dead-globals
// check: OpTypeInt 32 0
layout(binding = 0) buffer Data { float data; };
void main() { data *= 3.0; }
