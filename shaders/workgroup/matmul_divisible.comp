// Constant sizes that the tiles divide.
// run: data=f32 groups=8,8,1
// want: loads/12
// Nothing is left for the original loop.
// check-count: 1 OpLoopMerge
// check-count: 2 OpControlBarrier
// flags: --remarks
// check-message: copied 16x32 of 'A' and 32x16 of 'B' .* depth 1, split into tiles of 32 trips: 4.0 KiB, estimated reuse 16.0
// flags: --mem2reg --copy-to-workgroup
// want: loads/12
// flags: --workgroup-row-align=8 --workgroup-row-skew=1
// check: OpTypeArray %float %uint_528
// flags: --workgroup-capacity=1 --workgroup-min-reuse=8 --remarks
// check-message: tiles of 8 trips: 1.0 KiB
// want: loads/12
// flags: --workgroup-min-reuse=17 --remarks
// check-message: the estimated reuse is 16.0, below 17
// want: no-workgroup
// flags: --promote-bindings=0:1 --remarks
// check-message: copied 64x16 of 'B' to
// check-count: 1 OpVariable .* Workgroup
#version 450
layout(local_size_x = 16, local_size_y = 16) in;
layout(binding = 0) readonly buffer A { float a[]; };
layout(binding = 1) readonly buffer B { float b[]; };
layout(binding = 2) buffer C { float c[]; };

void main() {
  uint row = gl_GlobalInvocationID.y, col = gl_GlobalInvocationID.x;
  float sum = 0.0;
  for (uint i = 0; i < 128; ++i) sum += a[row * 128 + i] * b[i * 128 + col];
  c[row * 128 + col] = sum;
}
