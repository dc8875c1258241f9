// Packs are not looked for in a function that takes no two lanes of a vector through the same operation.
// run: data=f32
// flags: --mem2reg --simplify --vectorize
// check-count: 4 OpFMul %float
#version 450
layout(binding = 0) buffer Data { float s[4]; vec4 dst; };
void main() {
  dst = vec4(s[0] * 3 + 1, s[1] * 5 + 2, s[2] * 7 + 3, s[3] * 9 + 4);
}
