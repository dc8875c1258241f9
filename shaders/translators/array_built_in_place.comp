// SPIRV-Cross cannot write a whole array to a buffer in HLSL, so a local that starts as one is not built there.
// run: data=f32
// flags: --remarks
// check-message: a whole array is stored to it
#version 450
layout(local_size_x = 1) in;
layout(binding = 0) writeonly buffer Out { float result[4]; };
layout(binding = 1) readonly buffer In { float first, chosen; };
void main() {
  float local[4] = float[](first, 1, 2, 3);
  local[int(chosen) & 3] = 5;
  result[0] = local[0];
  result[1] = local[1];
  result[2] = local[2];
  result[3] = local[3];
}
