// The constants of a product are merged, and a common factor is multiplied once. Both hold where the results wrap.
// check-count: 3 OpIMul
// run: data=u32
#version 450
layout(local_size_x = 16) in;
layout(binding = 0) buffer B { uvec4 data[]; };
void main() {
  uvec4 v = data[gl_LocalInvocationIndex];
  data[gl_LocalInvocationIndex].x = (v.x * 3000u) * (v.y * 5000000u);
  data[gl_LocalInvocationIndex].y = v.x * v.w + v.z - v.w * v.y;
}
