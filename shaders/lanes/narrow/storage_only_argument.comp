// Without the Float16 capability, nothing that takes a vector of halves is rebuilt.
// run: data=f32
// flags: --mem2reg --simplify --narrow-vectors
// check: OpFConvert %v4half
// check-next: OpFConvert %v4float
// check-next: OpVectorShuffle
#version 450
#extension GL_EXT_shader_16bit_storage : require
layout(binding = 0) buffer Data { vec3 a; vec3 dst; float16_t h; };
void main() {
  dst = vec4(f16vec4(vec4(a, 1))).xyz;
}
