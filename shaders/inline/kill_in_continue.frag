// A continue construct may not end the invocation, so this one call stays. The same helper is inlined elsewhere.
// run: seeded
// check-count: 1 OpFunctionCall
#version 450

layout(location = 0) in vec4 color;
layout(location = 0) out vec4 result;
int advance(float alpha) {
  if (fract(alpha) < 0.05) discard;
  return 1;
}
void main() {
  vec4 sum = vec4(advance(color.r));
  for (int i = 0; i < 3; i += advance(color.a * float(i + 1))) sum += color * float(i);
  result = sum;
}
