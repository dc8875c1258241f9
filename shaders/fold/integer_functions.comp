// Bit functions, packing and bitcasts of constants fold, to exactly what the driver computes.
// Debian 12's lavapipe gets packSnorm4x8 of negative values wrong.
// min-spirv-tools: 2024.1
// run: data=u32
// check-not: OpExtInst |OpBit|Convert|OpAny|OpAll|OpSelect
#version 450
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(binding = 0) buffer Out { uvec4 dst[]; };
void main() {
  uint a = 0x80f0a510u, zero = 0u;
  int b = -200, low = -5;
  vec4 v = vec4(0.25, -0.75, 2, -3);
  u8vec4 bytes = u8vec4(1, 2, 3, 200);
  dst[0] = uvec4(findLSB(a), findMSB(a), findMSB(b), findLSB(zero));
  dst[1] = uvec4(abs(b), sign(b), min(b, low), min(a, 7u));
  dst[2] = uvec4(clamp(b, low, 9), clamp(a, 1u, 9u), max(b, low), max(a, 7u));
  dst[3] = uvec4(bitfieldExtract(a, 4, 12), bitfieldExtract(int(a), 4, 12), bitfieldInsert(a, 5u, 8, 4), bitfieldReverse(a));
  dst[4] = uvec4(packUnorm4x8(v), packSnorm4x8(v), packUnorm2x16(v.xy), packSnorm2x16(v.xy));
  dst[5] = uvec4(packHalf2x16(v.yz), floatBitsToUint(unpackHalf2x16(a + 0x40000000u)), pack32(bytes));
  dst[6] = uvec4(ivec4(unpackSnorm4x8(a) * 100.0));
  dst[7] = uvec4(unpackUnorm4x8(a) * 100.0);
  dst[8] = uvec4(unpack16(a), unpack32(uint64_t(int64_t(b) * 3)));
  dst[9] = uvec4(int8_t(b), uint16_t(b), any(lessThan(v, vec4(0))), all(lessThan(v, vec4(0))));
}
