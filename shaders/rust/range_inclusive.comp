// `for i in a..=b` loses its `exhausted` flag, and still ends at the largest integer.
// common-flags: --no-copy-to-workgroup --disable-pass=version-loops
// run: data=u32 groups=1,1,1
// want: no-locals no-calls
// check-not: OpSwitch|OpSelect\b|OpPhi %bool|OpPhi %(Range|Option|StepBy)
// check-count: 2 OpBranchConditional
#version 450
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer In { uint src[]; };
layout(binding = 1) buffer Out { uint dst[]; };

struct Option { uint tag; uint value; };
struct Range { uint start; uint end; bool exhausted; };
Option next(inout Range r) {
  Option item;
  if (r.exhausted || !(r.start <= r.end)) {
    item.tag = 0;
  } else {
    item = Option(1, r.start);
    if (r.start < r.end) r.start += 1; else r.exhausted = true;
  }
  return item;
}
void main() {
  uint id = gl_GlobalInvocationID.x, sum = 0;
  Range range = Range(~(src[id] & 7), ~(src[id + 1] & 3), false);
  bool again;
  do {
    Option item = next(range);
    switch (int(item.tag)) {
      case 0: again = false; break;
      case 1: sum = sum * 3 + src[item.value & 255]; again = true; break;
    }
  } while (again);
  dst[id] = sum;
}
