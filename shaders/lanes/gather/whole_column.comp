// All lanes of a column, in order, need no shuffle.
// run: data=f32
// flags: --mem2reg --simplify --gather-lanes
// check: OpCompositeExtract %v2float .* 1$
// check-next: OpCompositeConstruct %v3float
// check-not: OpVectorShuffle|OpCompositeExtract %float
#version 450
layout(binding = 0) buffer Data { mat2 a; mat2 b; vec3 dst; };
void main() {
  mat2 m = a * b;
  dst = vec3(m[1].x, m[1].y, 1);
}
