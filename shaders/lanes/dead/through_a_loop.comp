// Only x and y reach the output, through a phi and arithmetic.
// run: data=f32 push=3
// check-not: Sin|Cos
// check: Sqrt
#version 450
layout(binding = 0) buffer Data { vec4 v; float s; vec2 dst; };
layout(push_constant) uniform Push { uint n; };
void main() {
  vec4 sum = v;
  for (uint i = 0; i < n; ++i) {
    sum.w = sin(sum.z);
    sum = sum * 2.0 + vec4(sqrt(s), s, cos(s), s).yxzw;
  }
  dst = sum.xy;
}
