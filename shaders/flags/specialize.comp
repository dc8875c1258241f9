#version 450
// check: SpecId 0
// flags: --freeze-spec-const
// check-not: OpSpecConstant|SpecId
// check: OpTypeArray %float %\w+
// check: OpConstant %int 18$
// flags: --set-spec-const-default-value "0:-4 1:false 2:0x1.8p1 3:0xFFFFFFFF 9:1"
// check: OpSpecConstant %int -4$
// check: OpSpecConstantFalse
// check: OpSpecConstant %float 3$
// check: OpSpecConstant %uint 4294967295$
// check-message: no constant with SpecId 9
// flags: --set-spec-const-default-value "0:-010 2:010 3:0"
// check: OpSpecConstant %int -8$
// check: OpSpecConstant %float 10$
// check: OpSpecConstant %uint 0$
// flags: --set-spec-const-default-value "0:-4" --freeze-spec-const
// check-error: give an array the length -8
// flags: --set-spec-const-default-value "4:0" --freeze-spec-const
// check-error: give a workgroup the size 0
// flags: --set-spec-const-default-value "0:2147483648"
// check-error: SpecId 0 is a 32-bit signed integer, and cannot be set to '2147483648'
// flags: --set-spec-const-default-value "3:-1"
// check-error: unsigned integer
// flags: --set-spec-const-default-value "2:1e99"
// check-error: 32-bit float
// flags: --set-spec-const-default-value "1:yes"
// check-error: boolean
// flags: --set-spec-const-default-value "0=1"
// check-error: not of the form
// flags: --set-spec-const-default-value "0:1 0:2"
// check-error: two values
// flags: --set-spec-const-default-value "0:2 1:false 4:32" --freeze-spec-const -O
// check-not: OpSpecConstant|OpVariable .* Function|Sqrt
layout(local_size_x_id = 4) in;
layout(constant_id = 0) const int taps = 9;
layout(constant_id = 1) const bool blur = true;
layout(constant_id = 2) const float gain = 1.0;
layout(constant_id = 3) const uint mask = 7;
layout(binding = 0) buffer Data { float data[]; };

void main() {
  float window[taps * 2];
  window[0] = data[gl_GlobalInvocationID.x & mask];
  window[1] = gain;
  if (blur && taps > 1) window[0] = sqrt(window[0]);
  data[gl_GlobalInvocationID.x + 4096] = window[0] * window[1];
}
