// From SPIR-V 1.4 on, the entry point lists the variables that are named by location too.
// flags: --remove-unused-interface-variables --remove-dead-globals
// check: OpEntryPoint .* %data
#version 460
#extension GL_NV_ray_tracing : require
layout(location = 1) callableDataNV vec4 data;
void main() { executeCallableNV(0, 1); }
