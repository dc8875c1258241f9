#include <algorithm>

#include "edit/branch_folding.hpp"
#include "edit/cfg_edit.hpp"
#include "edit/loop_edit.hpp"
#include "passes/simplify_cfg/steps.hpp"

namespace spvopt {
namespace {

bool neverTakesBackEdge(const ControlFlow& flow, const Block* loop) {
  const Block* latch = flow.backEdgeBlock(loop);
  if (!latch || !latch->terminator()->is(Op::BranchConditional)) return false;
  const Block* taken = takenTarget(*latch->terminator(), latch->terminator()->operand(0));
  return taken && taken != loop;
}

/// Such a loop must stay: from inside a switch, a branch may leave the loop around it, but not an outer switch.
bool breaksFromSwitch(const ControlFlow& flow, const Block* loop) {
  const Blocks exits = flow.predecessors(loop->merge());
  return std::any_of(exits.begin(), exits.end(), [&](const Block* exit) {
    return exit != loop && flow.contains(loop, exit) && flow.enclosingBreakable(exit) != loop;
  });
}

/// Makes the continue target of `do { ... } while (false)` unreachable, which removeOneTripLoops() then looks for.
bool cutBackEdges(Function& function) {
  const auto flow = controlFlowOf(function);
  bool changed = false;
  for (Block* block : flow->blocks()) {
    if (!block->isLoopHeader() || !neverTakesBackEdge(*flow, block) || !canAbsorbContinueConstruct(*flow, block))
      continue;
    absorbContinueConstruct(*flow, block);
    changed = true;
  }
  if (changed) foldBranches(function);
  return changed;
}

}  // namespace

bool removeOneTripLoops(Function& function) {
  const bool cut = cutBackEdges(function);
  const auto flow = controlFlowOf(function);
  bool removed = false;
  for (Block* block : flow->blocks()) {
    if (!block->isLoopHeader() || flow->isReachable(block->continueTarget()) || breaksFromSwitch(*flow, block))
      continue;
    openBreakScope(block, splitBlockBefore(block->terminator()), block->merge());
    removed = true;
  }
  if (removed) tidyControlFlow(function);
  return cut || removed;
}

}  // namespace spvopt
