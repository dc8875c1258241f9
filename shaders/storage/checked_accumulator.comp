// A sum in place behind Rust's bounds checks. The loop needs no flags, and its returns share one store.
// run: push=40
// want: stores/20 in-bounds
// run: push=40 buffer=0=130xu32=random
// want: in-bounds
// run: push=40 buffer=0=120xu32=random buffer=1=6xu32=random
// want: in-bounds
// run: push=40 buffer=1=5xu32=random
// want: in-bounds
// flags: --promote-storage
// check-count: 2 OpStore
#version 450
layout(local_size_x = 8) in;
layout(binding = 0) readonly buffer In { uint src[]; };
layout(binding = 1) buffer Out { uint dst[]; };
layout(binding = 2) buffer Done { uint done[]; };
layout(push_constant) uniform Shape { uint n; };

void main() {
  uint i = gl_GlobalInvocationID.x;
  for (uint j = 0; j < n; ++j) {
    if (i * n + j >= uint(src.length())) return;
    uint x = src[i * n + j];
    if (i >= uint(dst.length())) return;
    dst[i] = dst[i] * 3 + x;
  }
  done[i] = 1;
}
