// A halo around a 2-D tile, with a row pitch known only at run time.
// run: data=f32 groups=4,4,1 push=68
// want: no-workgroup
// glslang: -g
// flags: --remarks
// check-message: too few reads would repay
// flags: --workgroup-min-reuse=8 --remarks
// want: loads/12
// check-message: :[0-9]+:[0-9]+: .*copied 20x20 of 'A' to workgroup memory for the loop at depth 1: 1.6 KiB
// flags: --workgroup-min-reuse=8 --workgroup-capacity=0 --remarks
// check-message: its tiles need [0-9]+ bytes, and 0 are available
// want: no-workgroup
// flags: --workgroup-min-reuse=8 --workgroup-capacity=0 --require-workgroup-copy
// check-error: :[0-9]+:[0-9]+: the copy to workgroup memory needs 1520 bytes, and 0 are available
#version 450
layout(local_size_x = 16, local_size_y = 16) in;
layout(binding = 0) readonly buffer A { float a[]; };
layout(binding = 1) readonly buffer B { float b[]; };
layout(binding = 2) buffer C { float c[]; };
layout(push_constant) uniform Shape { uint n; };

void main() {
  uvec2 p = gl_GlobalInvocationID.xy;
  float sum = 0.0;
  for (uint y = 0; y < 5; ++y)
    for (uint x = 0; x < 5; ++x) sum += a[(p.y + y) * n + p.x + x] * float(y * 5 + x);
  c[p.y * 64 + p.x] = sum;
}
