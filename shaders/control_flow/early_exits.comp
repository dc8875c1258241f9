// A loop that never runs goes, and is not tiled. So does one whose counter is shifted past its limit in one trip.
// run: data=u32
// want: no-workgroup
// check-not: OpLoopMerge|OpControlBarrier
#version 450
layout(local_size_x = 64) in;
layout(binding = 0) buffer B { uint v[]; };
void main() {
  uint sum = 1;
  for (int i = 20; i < 10; --i) sum -= v[i];
  for (uint step = 1; step < 4; step <<= 2) sum += v[step];
  v[64 + gl_GlobalInvocationID.x] = sum;
}
