// Two extracts from a matrix are no more than an extract of the column and a shuffle.
// run: data=f32
// flags: --mem2reg --simplify --gather-lanes
// check-not: OpVectorShuffle
// check-count: 2 OpCompositeExtract %float
#version 450
layout(binding = 0) buffer Data { mat4 a; mat4 b; float s; vec3 dst; };
void main() {
  mat4 m = a * b;
  dst = vec3(m[1].x, m[1].y, s);
}
