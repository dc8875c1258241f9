// Lanes that go through the same operations are packed, though no vector is ever made of the results.
// run: data=f32
// flags: --mem2reg --simplify --vectorize
// check: OpFMul %v3float
// check-next: OpFSub %v3float
// check-next: OpCompositeExtract %float
// check-not: OpF(Mul|Sub) %float
#version 450
layout(binding = 0) buffer Data { vec3 a; vec3 b; float dst; };
void main() {
  vec3 p = a, q = b;
  dst = max(max(p.x * q.x - p.x, p.y * q.y - p.y), p.z * q.z - p.z);
}
