// Each check here looks decided, and fails for one of the inputs: by wrapping, by a sign, or by one.
// common-flags: --no-copy-to-workgroup
// run: data=u32 push=-2,9
// run: data=u32 push=0,0
// run: data=u32 push=9,9
// run: data=u32 push=-1,-1
// run: data=u32 push=2147483647,5
// want: -
#version 450
layout(local_size_x = 16) in;
layout(binding = 1) buffer Out { uint dst[]; };
layout(push_constant) uniform Push { uint n, len; } push;

#define CHECK(bit, condition) { if (!(condition)) failed |= 1u << bit; }

void main() {
  uint id = gl_LocalInvocationID.x, n = push.n, len = push.len, failed = 0, trips;
  CHECK(0, id < 15)
  if (n + 3 < len) CHECK(1, n < len)
  if (n <= len) CHECK(2, n < len)
  if (int(n) < int(len)) CHECK(3, n < len)
  if (n < len - 1) CHECK(4, n < len)
  CHECK(5, min(n, len - 1) < len)
  if (n <= len) CHECK(6, n - 1 < len)
  for (uint i = 0; i <= 16; ++i) CHECK(7, i < 16)
  for (int i = -1; i < 4; ++i) CHECK(8, uint(i) < 4)
  uint last = 0;
  while (last < 16) ++last;
  CHECK(9, last < 16)

  // These counters step over the end of their range.
  trips = 0;
  for (uint i = n; i > 0; i -= 2) {
    CHECK(10, i <= n)
    if (++trips > n % 8 + 8) break;
  }
  trips = 0;
  for (uint i = n | 8; i <= len; ++i) {
    CHECK(11, i >= 8)
    if (++trips > n % 8) break;
  }
  trips = 0;
  for (int i = int(n >> 1) | int(n & 0x40000000); i <= 0x7FFFFFFF - int(len & 2); ++i) {
    CHECK(12, i >= 0)
    if (++trips > n % 8) break;
  }
  dst[id] = failed + 0x10000;
}
