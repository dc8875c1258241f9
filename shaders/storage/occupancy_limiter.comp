// `ballast` is there for the memory that it takes, so it stays although no invocation reads the element of another.
// `slot` has one element for each invocation, however the workgroup is specialized, and becomes a local.
// run: data=u32 groups=2,1,1
// flags: -O --remarks
// check-count: 1 OpVariable .* Workgroup
// check-message: 'ballast' stays global: its length is specialized apart from the workgroup size
// check-message: 'slot' is now a local variable
// check-message: 'named' is now a local variable
#version 450
layout(local_size_x = 64, local_size_x_id = 0) in;
layout(constant_id = 0) const uint kInvocations = 64;
layout(constant_id = 1) const uint kBallast = 1024;
layout(binding = 0) readonly buffer In { uint src[]; };
layout(binding = 1) buffer Out { uint dst[]; };
shared uint ballast[kBallast > 0 ? kBallast : 1];
shared uint slot[gl_WorkGroupSize.x];
shared uint named[kInvocations];
void main() {
  uint me = gl_LocalInvocationIndex, i = gl_GlobalInvocationID.x;
  ballast[me] = src[i];
  slot[me] = src[i] * 3;
  named[me] = src[i] * 7;
  barrier();
  dst[i] = ballast[me] + (slot[me] ^ named[me]);
}
