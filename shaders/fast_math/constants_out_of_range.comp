// Constants stay apart if their product would overflow or underflow, also at the 16 bits of a relaxed operation.
// run: data=f32 push=0
// flags: --fast-math
// check-count: 6 OpFMul
#version 450
layout(local_size_x = 1) in;
layout(binding = 0) buffer Data { float dst[]; };
layout(push_constant) uniform P { float zero; };
void main() {
  dst[0] = (zero * 1e30) * 2e30;
  dst[1] = (zero * 1e-30) * 2e-30;
  mediump float relaxed = zero;
  mediump float scaled = (relaxed * 300.0) * 400.0;
  dst[2] = scaled;
}
