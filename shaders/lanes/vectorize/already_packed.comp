// A scalar joins only one pack. The second construct takes its lanes from that pack.
// run: data=f32
// flags: --mem2reg --simplify --vectorize
// check-count: 1 OpFMul
// check: OpFMul %v3float
// check-then: OpCompositeConstruct %v3float
#version 450
layout(binding = 0) buffer Data { vec3 a; vec3 b; vec3 first; vec3 second; };
void main() {
  vec3 p = a, q = b;
  float x = p.x * q.x, y = p.y * q.y, z = p.z * q.z;
  first = vec3(x, y, z);
  second = vec3(z, y, x);
}
