// The distance of two vectors is not the distances of their lanes.
// run: data=f32
// flags: --mem2reg --simplify --vectorize
// check-count: 4 OpExtInst %float .* Distance
#version 450
layout(binding = 0) buffer Data { vec4 a; vec4 b; vec4 dst; };
void main() {
  vec4 p = a, q = b;
  dst = vec4(distance(p.x, q.x), distance(p.y, q.y), distance(p.z, q.z), distance(p.w, q.w));
}
