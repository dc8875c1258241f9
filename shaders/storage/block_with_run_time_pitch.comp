// A block whose rows are a run-time pitch apart. At a pitch of 2, 1 or 0 they overlap, and the original loop must run.
// run: push=20,3
// want: stores/20 in-bounds
// run: push=20,7
// want: stores/20 in-bounds
// run: push=20,2
// run: push=20,0
// run: push=20,-1
// run: push=20,-3
// flags: -O -O --remarks
// check-message: 9 elements, where a run-time test shows that its rows do not overlap
// check-count: 1 OpLoopMerge .* DontUnroll
// flags: -Os
// check-not: DontUnroll
#version 450
layout(local_size_x = 8) in;
layout(binding = 0) readonly buffer In { uint src[]; };
layout(binding = 1) buffer Out { uint dst[]; };
layout(push_constant) uniform Shape { int n, pitch; };

void main() {
  int corner = int(gl_GlobalInvocationID.x) * 32 + 8;
  for (int j = 0; j < n; ++j)
    for (int y = 0; y < 3; ++y)
      for (int x = 0; x < 3; ++x) dst[corner + y * pitch + x] = dst[corner + y * pitch + x] * 3 + src[j + y];
}
