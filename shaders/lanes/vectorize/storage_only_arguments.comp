// Without the Float16 capability, no vector may be constructed of halves.
// run: data=f32
// flags: --mem2reg --simplify --vectorize
// check-count: 4 OpFConvert %float
// check: OpFMul %v4float
#version 450
#extension GL_EXT_shader_16bit_storage : require
layout(binding = 0) buffer Data { vec4 a; vec4 dst; float16_t h[4]; };
void main() {
  vec4 p = a;
  dst = vec4(p.x * float(h[0]), p.y * float(h[1]), p.z * float(h[2]), p.w * float(h[3]));
}
