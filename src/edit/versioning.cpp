#include "edit/versioning.hpp"

#include "analysis/loops.hpp"
#include "edit/cfg_edit.hpp"
#include "edit/cloner.hpp"
#include "ir/effects.hpp"

namespace spvopt {
namespace {

/// Gives the phis outside the clone an entry for each edge that leaves it.
void extendPhis(Module& module, Block* original, const Cloner& cloner) {
  for (Block* target : original->successors()) {
    if (cloner[target] != target) continue;
    for (Instruction* phi : target->phis()) {
      if (incomingValue(*phi, cloner[original])) continue;
      module.appendOperands(phi, {cloner[incomingValue(*phi, original)], cloner[original]});
    }
  }
}

}  // namespace

// From within a new selection, only a break or a continue may leave.
bool canVersion(const ControlFlow& flow, const Block* first, const Block* last) {
  if (isInOuterContinue(flow, last)) return false;
  const Block* loop = flow.enclosingLoop(first);
  const Block* breakable = flow.enclosingBreakable(first);
  for (std::uint32_t at = flow.position(first); at < flow.position(last); ++at) {
    const Block* block = flow.layout()[at];
    if (flow.isReachable(block) && !flow.dominates(first, block)) return false;
    for (const Block* target : block->successors()) {
      const bool staysInside =
          flow.position(target) > flow.position(first) && flow.position(target) <= flow.position(last);
      const bool leavesLoop = loop && (target == loop->merge() || target == loop->continueTarget());
      if (!staysInside && !leavesLoop && !(breakable && target == breakable->merge())) return false;
    }
  }
  return !flow.isReachable(last) || flow.dominates(first, last);
}

bool isSmallAndMayDiverge(Blocks blocks, std::uint64_t maxSize) {
  std::uint64_t size = 0;
  for (const Block* block : blocks) {
    for (const Instruction* instruction : block->instructions()) {
      if (++size > maxSize || isConvergent(*instruction)) return false;
    }
  }
  return true;
}

void versionBlocks(Instruction* branch, Blocks blocks, Instruction* condition,
                   std::vector<Redefinition>& redefinitions) {
  Block* head = branch->block();
  Module& module = head->function()->module();
  Block* tail = splitBlockBefore(blocks.back()->terminator());
  Cloner cloner(*head->function());
  cloner.cloneBlocks(blocks);
  for (Block* block : blocks) {
    extendPhis(module, block, cloner);
    for (Instruction* value : block->instructions()) {
      if (value->hasType()) redefinitions.push_back({value, cloner[value]});
    }
  }
  module.rewrite(branch, Op::BranchConditional, {condition, blocks.front(), cloner[blocks.front()]});
  head->setMerge(tail);
}

void versionLoop(const ControlFlow& flow, Block* loop, const LoopBoundary& boundary, Instruction* condition,
                 std::vector<Redefinition>& redefinitions) {
  std::vector<Block*> blocks(flow.construct(loop).begin(), flow.construct(loop).end());
  blocks.push_back(boundary.exit->block());
  versionBlocks(boundary.entry, blocks, condition, redefinitions);
}

std::uint64_t instructionCount(Blocks blocks) {
  std::uint64_t count = 0;
  for (const Block* block : blocks) {
    for ([[maybe_unused]] const Instruction* instruction : block->instructions()) ++count;
  }
  return count;
}

std::uint64_t versionedSize(const ControlFlow& flow, Blocks blocks) {
  constexpr std::uint64_t kHuge = 1 << 24;
  // Each open loop, with how often it and those around it are copied.
  std::vector<std::pair<const Block*, std::uint64_t>> loops;
  std::uint64_t size = 0;
  for (Block* block : blocks) {
    while (!loops.empty() && !flow.contains(loops.back().first, block)) loops.pop_back();
    std::uint64_t copies = loops.empty() ? 1 : loops.back().second;
    if (block->isLoopHeader() && hasBit(block->control(), LoopControl::Unroll)) {
      copies *= analyzeLoop(flow, block).lastIterationIn(flow, nullptr).value_or(0) + 1ULL;
      copies = loops.emplace_back(block, std::min(copies, kHuge)).second;
    }
    size += copies * instructionCount({&block, 1});
  }
  return size;
}

}  // namespace spvopt
