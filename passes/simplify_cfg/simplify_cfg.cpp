// CFG simplification, within the rules of structured control flow.
//
// Front ends and the inliner give every construct all the blocks that it could need. Most stay empty, and they hide the
// shape of the code from the other passes.
//
//   %head: OpLoopMerge %end %next; OpBranch %test
//   %test: OpBranchConditional %c %body %end       =>     %head: OpLoopMerge %end %body
//   %body: ...; OpBranch %next                                   OpBranchConditional %c %body %end
//   %next: OpBranch %head                                 %body: ...; OpBranch %head

#include "edit/branch_folding.hpp"
#include "edit/cfg_edit.hpp"
#include "passes/passes.hpp"
#include "passes/simplify_cfg/steps.hpp"

namespace spvopt {

bool simplifyCfg(Function& function, PassContext& /*context*/) {
  bool changed = tidyControlFlow(function);
  if (function.hasOneBlock()) return changed;
  changed |= mergeBlocks(function);
  if (!function.module().isStructured()) return foldBranches(function) || changed;

  // A selection that loses its merge instruction can leave more blocks to merge, and then more selections to trim.
  constexpr int kMaxRounds = 4;
  for (int round = 0; round < kMaxRounds; ++round) {
    bool reshaped = removeOneTripLoops(function);
    reshaped |= bypassEmptyBlocks(function);
    reshaped |= foldBranches(function);
    const bool trimmed = trimSelections(function);
    if (!reshaped && !trimmed) break;
    mergeBlocks(function);
    changed = true;
    if (!trimmed) break;
  }
  return changed;
}

}  // namespace spvopt
