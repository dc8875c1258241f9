// The first loop runs once, which no formula for integers shows. The second runs twice, and stays.
// run: seeded
// check-count: 1 OpLoopMerge
#version 450
layout(location = 0) in float w;
layout(location = 0) out vec4 color;
void main() {
  vec4 sum = vec4(0);
  for (float t = 0.0; t < 1.0; t += 1.0) sum += w;
  for (float t = 0.0; t < 1.0; t += 0.5) sum *= w;
  color = sum;
}
