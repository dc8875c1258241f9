// A transpose spelled lane by lane, as Slang does for each matrix that it loads, becomes one instruction.
// It must not go into the product, whose sums a driver might then order differently.
// run: data=f32
// check-not: OpCompositeExtract %float
// check: OpTranspose
// check: OpVectorTimesMatrix
#version 450
layout(binding = 0) buffer Data { vec4 rows[2]; vec2 v; vec3 dst; };
void main() {
  vec4 r[2] = rows;
  dst = v * mat3x2(r[0].x, r[1].x, r[0].y, r[1].y, r[0].z, r[1].z);
}
