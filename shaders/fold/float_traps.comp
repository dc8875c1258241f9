// Identities of real numbers that fail for -0, infinity or NaN, and one that NoContraction forbids.
// check-count: 3 OpFAdd
// check-count: 2 OpFMul
// check-count: 1 OpFSub
// check-count: 1 OpFDiv
// check: OpFOrdEqual
#version 450
layout(binding = 0) buffer Data { float x; float dst[]; };
void main() {
  float v = x, zero = 0.0, one = 1.0;
  precise float kept = v * one;
  dst[0] = v + zero;
  dst[1] = v * zero;
  dst[2] = v - v;
  dst[3] = v / v;
  dst[4] = v + 0.1 + 0.2;
  dst[5] = float(v == v);
  dst[6] = kept;
}
