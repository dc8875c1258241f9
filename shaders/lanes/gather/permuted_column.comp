// All lanes of a column, out of order, are not the column itself.
// run: data=f32
// flags: --mem2reg --simplify --gather-lanes
// check: OpCompositeExtract %v3float .* 1$
// check-next: OpVectorShuffle %v3float .* 0 2 1
// check-not: OpCompositeExtract %float|OpCompositeConstruct
#version 450
layout(binding = 0) buffer Data { mat3 a; mat3 b; vec3 dst; };
void main() {
  mat3 m = a * b;
  dst = vec3(m[1].x, m[1].z, m[1].y);
}
