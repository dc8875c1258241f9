// Without the Float16 and Int8 capabilities, a converted constant must stay a conversion.
// run: data=u32
// check: OpFConvert
// check-not: OpConstant %(half|uchar)
#version 450
#extension GL_EXT_shader_16bit_storage : require
#extension GL_EXT_shader_8bit_storage : require
layout(binding = 0) buffer Out { float16_t h; uint8_t b; };
void main() {
  float f = 1.5;
  uint u = 7u;
  h = float16_t(f);
  b = uint8_t(u);
}
