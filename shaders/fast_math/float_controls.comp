// An execution mode keeps the arithmetic of its width exact, in callees too. Other widths still fold.
// run: buffer=0=2xu32=2147483648,7 buffer=1=1xf64=5
// flags: --fast-math
// result: 0=2xu32=2147483648,0
// check-count: 1 OpFAdd %float
// check-not: OpFAdd %double
#version 450
#extension GL_EXT_spirv_intrinsics : require
// SignedZeroInfNanPreserve 32
spirv_execution_mode(capabilities = [4466], 4461, 32);
layout(local_size_x = 1) in;
layout(binding = 0) buffer Singles { float x, y; };
layout(binding = 1) buffer Doubles { double z; };
float plusZero(float value) { return value + 0.0; }
void main() {
  y = plusZero(x);
  z = (z + 0.0) * 3.0;
}
