// Jump threading leaves Rust's loops in this form. The test joins the loop's header, where drivers look for it.
// run: data=u32 groups=1,1,1
// flags: --mem2reg --simplify-cfg
// check-not: OpSelectionMerge
// check: OpLoopMerge
// check-next: OpBranchConditional
#version 450
layout(local_size_x = 64) in;
layout(binding = 0) buffer B { uint v[]; };
void main() {
  uint sum = 1, i = 0;
  for (;;) {
    if (i < gl_GlobalInvocationID.x) {
      sum += v[i++];
      continue;
    }
    break;
  }
  v[64 + gl_GlobalInvocationID.x] = sum;
}
