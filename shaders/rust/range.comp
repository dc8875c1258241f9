// `for i in a..b` becomes a counter, a sum and one test.
// common-flags: --no-copy-to-workgroup
// run: data=u32 groups=1,1,1
// want: no-locals no-calls
// check-not: OpSwitch|OpSelect\b|OpPhi %bool|OpPhi %(Range|Option|StepBy)
// check-count: 2 OpPhi
// check-count: 1 OpBranchConditional
#version 450
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer In { uint src[]; };
layout(binding = 1) buffer Out { uint dst[]; };

struct Option { uint tag; uint value; };
struct Range { uint start; uint end; };
Option next(inout Range r) {
  if (r.start < r.end) return Option(1, r.start++);
  Option none;
  none.tag = 0;
  return none;
}
void main() {
  uint id = gl_GlobalInvocationID.x, sum = 0;
  Range range = Range(src[id] & 3, src[id + 1] & 15);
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
