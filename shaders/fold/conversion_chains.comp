// Each chain of two width conversions, signed and unsigned, keeps its value. Those that return lose their middle.
// run: data=u32
// check-not: OpBitcast %float
#version 450
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(local_size_x = 32) in;
layout(binding = 0) readonly buffer In { uint src[]; };
layout(binding = 1) buffer Out { uint64_t dst[]; };
#define LAST(x) dst[i++] = uint8_t(x); dst[i++] = int8_t(x); dst[i++] = uint16_t(x); dst[i++] = int16_t(x); \
  dst[i++] = uint(x); dst[i++] = int(x); dst[i++] = uint64_t(x); dst[i++] = int64_t(x);
#define MIDDLE(x) LAST(uint8_t(x)) LAST(int8_t(x)) LAST(uint(x)) LAST(int(x))
void main() {
  uint i = gl_LocalInvocationIndex * 128, x = src[i] * 0x01000193u;
  MIDDLE(uint16_t(x))
  MIDDLE(int16_t(x))
  dst[i++] = floatBitsToInt(uintBitsToFloat(x & 0x3fffffffu));
}
