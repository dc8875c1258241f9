// The sums need all their bits until they are copied to the output.
// run: seeded
// flags: --remarks
// check-message: stays a temporary: it is read, and its target may hold fewer bits
#version 450
layout(location = 0) in uint n;
layout(location = 0) out mediump vec4 sums[12];
void main() {
  highp vec4 sum[12];
  for (uint j = 0; j < 12; ++j) sum[j] = vec4(0);
  for (uint j = 0; j < n; ++j) sum[j * j % 12] += 0.001;
  sums = sum;
}
