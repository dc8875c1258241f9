// The lanes of an Invariant output may be packed, as each keeps its operations. A matrix that is spelled lane by lane
// does not become a transpose, whose product a driver may sum in another order.
// run: seeded
// check: OpVectorTimesScalar %v4float
// check-not: OpTranspose
#version 460
layout(location = 0) in vec4 p;
layout(location = 1) in vec4 q;
layout(binding = 0) uniform Scene { mat4 m; float s; };
invariant gl_Position;
void main() {
  mat4 n = m;
  mat4 t = mat4(n[0].x, n[1].x, n[2].x, n[3].x, n[0].y, n[1].y, n[2].y, n[3].y,
                n[0].z, n[1].z, n[2].z, n[3].z, n[0].w, n[1].w, n[2].w, n[3].w);
  gl_Position = t * vec4(p.x * s + q.x, p.y * s + q.y, p.z * s + q.z, p.w * s + q.w);
}
