// `(a..b).step_by(n)`, which counts down the trips that are left.
// common-flags: --no-copy-to-workgroup
// run: data=u32 groups=1,1,1
// want: no-locals no-calls
// check-not: OpSwitch|OpSelect\b|OpPhi %bool|OpPhi %(Range|Option|StepBy)
// check-count: 3 OpPhi
// check-count: 1 OpBranchConditional
#version 450
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer In { uint src[]; };
layout(binding = 1) buffer Out { uint dst[]; };

struct Option { uint tag; uint value; };
struct StepBy { uint start; uint remaining; uint stepMinusOne; };
Option next(inout StepBy r) {
  Option item;
  item.tag = 0;
  if (r.remaining > 0) {
    item = Option(1, r.start);
    r.start += r.stepMinusOne + 1;
    r.remaining -= 1;
  }
  return item;
}
void main() {
  uint id = gl_GlobalInvocationID.x, sum = 0;
  StepBy range = StepBy(id, src[id] & 7, src[id + 1] & 3);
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
