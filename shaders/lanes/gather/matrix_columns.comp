// mat3(m) takes a shuffle for each column, not nine extracts.
// run: data=f32
// check-count: 3 OpVectorShuffle
// check-not: OpCompositeExtract %float
#version 450
layout(binding = 0) buffer Data { mat4 a; mat4 b; vec3 v; };
void main() { v = mat3(a * b) * v; }
