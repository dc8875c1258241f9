#include "edit/loop_edit.hpp"

#include <algorithm>

#include "edit/branch_folding.hpp"
#include "edit/cfg_edit.hpp"

namespace spvopt {

bool canAbsorbContinueConstruct(const ControlFlow& flow, const Block* loop) {
  const Block* latch = flow.backEdgeBlock(loop);
  if (!latch || !flow.isReachable(latch)) return false;
  const Blocks sources = flow.predecessors(loop->continueTarget());
  return loop->continueTarget() == loop || std::all_of(sources.begin(), sources.end(), [&](const Block* source) {
           return source == loop || flow.enclosingBreakable(source) == loop;
         });
}

void absorbContinueConstruct(const ControlFlow& flow, Block* loop) {
  Block* continueTarget = loop->continueTarget();
  Block* latch = splitEdge(flow.backEdgeBlock(loop), loop);
  loop->setMerge(loop->merge(), latch);
  Block* body = splitBlockBefore(loop->firstNonPhi());
  if (continueTarget != loop) openBreakScope(splitEdge(loop, body), body, continueTarget);
}

}  // namespace spvopt
