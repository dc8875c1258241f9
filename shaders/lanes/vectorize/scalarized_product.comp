// A matrix times a vector, spelled lane by lane as rust-gpu does, with the factors in either order.
// run: data=f32
// check-count: 3 OpVectorTimesScalar
// check-count: 2 OpFAdd
// check-not: OpFMul
#version 450
layout(binding = 0) buffer Data { mat3 matrix; vec3 vector; vec4 dst; };
void main() {
  mat3 m = matrix;
  vec3 v = vector;
  float x = m[0].x * v.x + m[1].x * v.y + m[2].x * v.z;
  float y = v.x * m[0].y + m[1].y * v.y + m[2].y * v.z;
  float z = m[2].z * v.z + (m[0].z * v.x + v.y * m[1].z);
  dst = vec4(x, y, z, 1);
}
