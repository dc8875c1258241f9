// Each invocation stores the same sums to the patch. Adding them up there would count some twice.
// flags: --remarks
// check-message: stays a temporary: it is read, and other invocations may store to its target
#version 450
layout(vertices = 4) out;
layout(push_constant) uniform Push { uint n; };
layout(location = 0) patch out vec4 sums[12];
void main() {
  vec4 sum[12];
  for (uint j = 0; j < 12; ++j) sum[j] = vec4(0);
  for (uint j = 0; j < n; ++j) sum[j * j % 12] += vec4(j);
  sums = sum;
}
