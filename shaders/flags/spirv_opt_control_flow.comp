#version 450
// Each flag of spirv-opt that runs a pass of ours on control flow has its effect. --ssa-rewrite comes first where the
// pass of spirv-opt needs it too.
// flags: --ssa-rewrite
// check: OpFunctionCall
// check: Sqrt
// check: Exp
// check-count: 2 OpLoopMerge
// check-not: OpSelect %
// flags: --inline-entry-points-exhaustive
// check-not: OpFunctionCall
// flags: --inline-entry-points-opaque
// check-not: OpFunctionCall
// flags: --eliminate-dead-branches
// check-not: Sqrt
// flags: --ssa-rewrite --ccp
// check-not: Exp
// flags: --ssa-rewrite --loop-unroll
// check-count: 1 OpLoopMerge
// flags: --ssa-rewrite --if-conversion
// check: OpSelect %
// flags: -O0
// check: OpUnreachable
// flags: --cfg-cleanup
// check-not: OpUnreachable
// flags: --merge-blocks
// check-not: OpUnreachable
// flags: -Os
// check-not: OpVariable .* Function|Sqrt|Exp
// flags: --set-spec-const-default-value "0:false" --freeze-spec-const -O
// check-not: Sin|OpSpecConstant|Binding 1
// flags: -O
// check: Sin
#extension GL_EXT_control_flow_attributes : require
layout(constant_id = 0) const bool waves = true;
layout(binding = 0) buffer Data { float data[64]; };
layout(binding = 1) readonly buffer Phase { float phase; };

float larger(float a, float b) {
  if (a > b) return a; else return b;
}

void main() {
  float x = larger(data[0], data[1]);
  if (false) x = sqrt(x);
  [[unroll]] for (int i = 0; i < 3; ++i) x += data[i];
  int one = 1;
  for (int i = 0; i < int(data[2]) % 8; ++i) {
    if (one != 1) { x = exp(x); one = 2; }
    x += data[3];
  }
  float y = 1.0;
  if (x > 20.0) y = x;
  const bool calm = !waves;
  if (!calm) y += sin(phase);
  data[4] = y;
}
