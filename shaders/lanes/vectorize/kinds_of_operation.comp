// Conversions, comparisons, selects, shifts and extended instructions are all lane-wise.
// run: data=f32
// flags: --mem2reg --simplify --vectorize
// check: OpShiftRightLogical %v3uint
// check-then: OpConvertUToF %v3float
// check: OpFOrdLessThan %v3bool
// check-then: OpSelect %v3float
// check-then: OpExtInst %v3float .* FClamp
// check-not: OpCompositeExtract
#version 450
layout(binding = 0) buffer Data { vec3 a; vec3 b; uvec3 c; vec3 shifted; vec3 chosen; };
void main() {
  vec3 p = a, q = b;
  uvec3 r = c;
  shifted = vec3(r.x >> 11, r.y >> 12, r.z >> 13);
  chosen = vec3(clamp(mix(p.x, q.x, p.x < 8), 2, 9), clamp(mix(p.y, q.y, p.y < 8), 3, 9),
                clamp(mix(p.z, q.z, p.z < 8), 4, 9));
}
