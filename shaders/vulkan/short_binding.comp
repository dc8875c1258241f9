// The host may bind less of a block than it declares, so no tile reaches past what the loop reads.
// run: data=f32 push=40
// check-not: Workgroup %
// flags: --remarks
// check-message: not in a run-time array
#version 460
layout(local_size_x=64) in;
layout(binding=0) buffer O { float o[]; };
layout(binding=1) readonly buffer W { float w[1024]; };   // the host binds only n elements
layout(push_constant) uniform P { uint n; };
void main(){ uint g = gl_GlobalInvocationID.x; float s = 0;
  for (uint j = 0; j < n; ++j) s += w[j] * float(g + j);
  o[g] = s; }
