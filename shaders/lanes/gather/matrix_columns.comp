// mat3(m), spelled lane by lane, takes a shuffle for each column and not nine extracts.
// run: data=f32
// flags: --mem2reg --simplify --gather-lanes
// check-count: 3 OpVectorShuffle
// check-not: OpCompositeExtract %float
#version 450
layout(binding = 0) buffer Data { mat4 a; mat4 b; vec3 v; };
void main() {
  mat4 m = a * b;
  v = mat3(m[0].x, m[0].y, m[0].z, m[1].x, m[1].y, m[1].z, m[2].x, m[2].y, m[2].z) * v;
}
