// Each check here is decided by a loop's bounds, by an earlier check or by the index's own arithmetic. A failed check
// would store 999, so that constant goes with the last of them.
// common-flags: --no-copy-to-workgroup
// run: data=u32 push=5,9
// run: data=u32 push=16,16
// run: data=u32 push=0,0
// run: data=u32 push=9,5
// check-not: _999\b
// flags: -Os
// check-not: _999\b
#version 450
layout(local_size_x = 16) in;
layout(binding = 0) readonly buffer In { uint src[]; };
layout(binding = 1) buffer Out { uint dst[]; };
layout(push_constant) uniform Push { uint n, len; } push;

#define READ(index, length) { uint at = index; if (at >= length) { dst[id] = 999; return; } sum = sum * 3 + src[at]; }

void main() {
  uint id = gl_LocalInvocationID.x, n = push.n, len = push.len, x = src[id], sum = 1;
  READ(id, 16)
  READ(x & 15, 16)
  for (uint i = 0; i < 16; ++i) READ(i + 1, 17)
  for (uint i = 0; i != 4; ++i) for (uint j = 0; j < 4; ++j) READ(i * 4 + j, 16)
  for (uint i = 16; i > 0; --i) READ(i - 1, 16)
  for (int i = 1; i < 5; ++i) READ(uint(i), 5)
  if (len >= 16) for (uint i = 0; i < 16; ++i) READ(i, len)
  if (n <= 16) for (uint i = 0; i < n; ++i) READ(i * 2 + 1, 32)
  if (len >= n) {
    for (uint i = 0; n > i; ++i) READ(i, len)
    for (uint i = n; i > 0; --i) READ(i - 1, len)
  }
  if (len != 0) {
    READ(x % len, len)
    READ(min(x, len - 1), len)
    READ(x < len ? x : len - 1, len)
    for (uint i = 0; i < len - 1; ++i) READ(i + 1, len)
  }
  uint small = x & 7;
  if (small + 3 < len) for (uint j = 0; j < 4; ++j) READ(small + j, len)
  dst[id] = sum;
}
