#include "edit/dead_code.hpp"

#include "analysis/liveness.hpp"
#include "edit/cfg_edit.hpp"

namespace spvopt {
namespace {

bool sweep(Function& function, const Liveness& liveness) {
  if (liveness.liveCount() == function.instructionCount()) return false;
  bool changed = false;
  for (const Block* block : function.blocks()) {
    for (Instruction* instruction : block->instructions()) {
      if (instruction->isTerminator() || liveness.isLive(instruction)) continue;
      instruction->erase();
      changed = true;
    }
  }
  return changed;
}

}  // namespace

bool removeDeadInstructions(Function& function) {
  return sweep(function, Liveness(function, Liveness::Branches::AllLive));
}

bool removeDeadCode(Function& function) {
  bool changed = tidyControlFlow(function);
  const Liveness liveness(function, Liveness::Branches::OnlyNeeded);
  changed |= sweep(function, liveness);
  bool skipped = false;
  for (Block* block : function.blocks()) {
    if (!block->merge() || liveness.isConstructLive(block)) continue;
    replaceWithBranch(block, block->merge());
    block->clearMerge();
    skipped = true;
  }
  if (skipped) tidyControlFlow(function);
  return changed || skipped;
}

}  // namespace spvopt
