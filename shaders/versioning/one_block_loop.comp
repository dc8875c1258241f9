// The loop tests at its end, so the strips may take its last trip too, and then the values after it come from them.
// run: push=11
// run: push=12
// run: push=13
// run: push=0
// check-count: 2 OpLoopMerge
#version 450
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer In { uint src[]; };
layout(binding = 1) buffer Out { uint dst[]; };
layout(push_constant) uniform Shape { uint n; };

void main() {
  uint i = gl_GlobalInvocationID.x;
  uint sum = 0, before, last, j = 0;
  do {
    before = sum;
    last = src[i * 16 + j];
    sum = sum * 3 + last;
  } while (++j < n);
  sum += before * 5 + last * 7 + j;
  dst[i] = sum;
}
