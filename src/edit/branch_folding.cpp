#include "edit/branch_folding.hpp"

#include <algorithm>

#include "edit/cfg_edit.hpp"
#include "ir/constants.hpp"

namespace spvopt {
namespace {

Block* onlyTarget(const Instruction& branch) {
  if (Block* taken = takenTarget(branch, branch.operand(0))) return taken;
  Block* first = branch.blockOperand(1);
  for (const Instruction* target : branch.values(2)) {
    if (target != first) return nullptr;
  }
  return first;
}

/// A selection whose header has only one target. It can be removed unless breaks need it. If conditional branches leave
/// it, the first of them becomes the new header.
class TrivialSelection {
 public:
  TrivialSelection(const ControlFlow& flow, Block* header) : flow_(flow), header_(header), merge_(header->merge()) {}

  bool dissolve() {
    Block* newHeader = nullptr;
    for (Block* exit : flow_.predecessors(merge_)) {
      if (exit == header_ || !flow_.isReachable(exit) || !flow_.contains(header_, exit)) continue;
      if (!newHeader) newHeader = decidingBranch(exit);
      if (!canStay(exit, newHeader)) return false;
    }
    if (newHeader && newHeader->merge() && !canWiden(*newHeader)) return false;
    if (header_->terminator()->is(Op::Switch)) {
      replaceWithBranch(header_, header_->terminator()->blockOperand(1));
    } else {
      header_->clearMerge();
    }
    if (newHeader) newHeader->setMerge(merge_);
    return true;
  }

 private:
  /// Returns the two-way branch at the top level of the selection that decides whether `exit` leaves it, or null.
  Block* decidingBranch(Block* exit) const {
    Block* choice = flow_.enclosingHeader(exit) == header_ ? exit : flow_.enclosingHeader(exit);
    const bool isTwoWay = choice->terminator()->is(Op::BranchConditional) && !choice->isLoopHeader();
    return isTwoWay && flow_.enclosingHeader(choice) == header_ ? choice : nullptr;
  }

  /// Whether `exit` stays valid without the old header. Only a switch may be left from within a nested construct.
  bool canStay(const Block* exit, const Block* newHeader) const {
    const Block* around = flow_.enclosingHeader(exit);
    return exit == newHeader || ((around == header_ || around == newHeader) && !exit->merge());
  }

  /// Whether the code after `selection` can move into it, which is so if at most one arm reaches its merge block.
  bool canWiden(const Block& selection) const {
    const Blocks sources = flow_.predecessors(selection.merge());
    return sources.empty() ||
           (sources.size() == 1 && (sources[0] == &selection || sources[0]->terminator()->is(Op::Branch)));
  }

  const ControlFlow& flow_;
  Block* header_;
  Block* merge_;
};

bool isTrivialSelection(const Block& block) {
  return block.isSelectionHeader() && (block.terminator()->is(Op::Branch) || isBreakScope(block));
}

/// Whether only the ends of its arms lead to the merge block, so that no branch needs the selection once it is folded.
bool hasNoBreaks(const ControlFlow& flow, const Block* header) {
  return std::ranges::all_of(flow.predecessors(header->merge()), [&](const Block* exit) {
    return exit == header ||
           (flow.enclosingHeader(exit) == header && !exit->merge() && exit->terminator()->is(Op::Branch));
  });
}

bool foldTerminators(Function& function) {
  const auto flow = controlFlowOf(function);
  bool changed = false;
  for (Block* block : flow->blocks()) {
    Block* target = block->terminator()->is(Op::Branch) ? nullptr : foldedTarget(*flow, *block);
    if (!target) continue;
    Instruction* branch = block->terminator();
    if (branch->is(Op::Switch) && block->merge()) {
      if (isBreakScope(*block) && isConstant(branch->operand(0))) continue;
      function.module().rewrite(branch, Op::Switch, {u32Constant(function.module(), 0), target});
    } else {
      function.module().rewrite(branch, Op::Branch, {target});
      // Most selections can go at once, which spares foldBranches() a new snapshot of the control flow.
      if (block->isSelectionHeader() && hasNoBreaks(*flow, block)) block->clearMerge();
    }
    changed = true;
  }
  return changed;
}

}  // namespace

bool fallsThroughOnCondition(const ControlFlow& flow, const Block& header) {
  for (const Block* target : header.successors()) {
    if (target == header.merge() || !flow.contains(&header, target)) continue;
    for (const Block* source : flow.predecessors(target)) {
      if (source->terminator()->is(Op::BranchConditional) && flow.position(source) < flow.position(target)) return true;
    }
  }
  return false;
}

Block* foldedTarget(const ControlFlow& flow, const Block& block) {
  const Instruction& branch = *block.terminator();
  if (branch.is(Op::Branch)) return branch.blockOperand(0);
  Block* target = branch.is(Op::BranchConditional, Op::Switch) ? onlyTarget(branch) : nullptr;
  if (!target) return nullptr;
  if (branch.is(Op::Switch)) return fallsThroughOnCondition(flow, block) ? nullptr : target;
  const Block* dropped = branch.blockOperand(branch.operand(1) == target ? 2 : 1);
  const bool dropsBackEdge =
      dropped != target && dropped->isLoopHeader() && flow.position(dropped) <= flow.position(&block);
  return dropsBackEdge ? nullptr : target;
}

bool foldBranches(Function& function) {
  bool changed = foldTerminators(function);
  const auto flow = controlFlowOf(function);
  for (Block* block : flow->blocks()) {
    if (!isTrivialSelection(*block)) continue;
    if (function.module().isStructured()) {
      changed |= TrivialSelection(*flow, block).dissolve();
    } else {
      replaceWithBranch(block, *block->successors());
      changed = true;
    }
  }
  if (changed) tidyControlFlow(function);
  return changed;
}

void openBreakScope(Block* block, Block* body, Block* merge) {
  Module& module = block->function()->module();
  module.rewrite(block->terminator(), Op::Switch, {u32Constant(module, 0), body});
  block->clearMerge();
  block->setMerge(merge);
}

bool isBreakScope(const Block& header) {
  return header.terminator()->is(Op::Switch) && header.terminator()->operandCount() == 2;
}

}  // namespace spvopt
