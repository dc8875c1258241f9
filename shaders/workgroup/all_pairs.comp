// Every invocation walks the same array of vectors, as an n-body step does.
// common-flags: --workgroup-min-reuse=8
// run: data=f32 groups=8,1,1 push=500
// want: loads/32
// check: OpTypePointer Workgroup %v4float
#version 450
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer In { vec4 body[]; };
layout(binding = 1) writeonly buffer Out { vec4 force[]; };
layout(push_constant) uniform Shape { uint n; };

void main() {
  uint i = gl_GlobalInvocationID.x;
  if (i >= n) return;
  vec4 self = body[i], sum = vec4(0.0);
  for (uint j = 0; j < n; ++j) { vec4 other = body[j]; sum += (other - self) * other.w; }
  force[i] = sum;
}
