// ADCE usually takes control dependence from post-dominators. Structured control flow needs none: a block depends on
// the branches of the constructs around it, and on the breaks and continues that leave those constructs.

#include "analysis/liveness.hpp"

#include "analysis/pointer_path.hpp"
#include "ir/effects.hpp"

namespace spvopt {
namespace {

/// A conditional branch with equal targets may neither open nor leave a construct, so no construct would mark it live.
bool isDegenerateBranch(const Instruction& branch) {
  return branch.is(Op::BranchConditional) && branch.operand(1) == branch.operand(2) && !branch.block()->merge();
}

}  // namespace

Liveness::Liveness(const Function& function, Branches branches)
    : live_(function.module()),
      localStores_(function.module()),
      liveBlocks_(function),
      liveConstructs_(function),
      liveTargets_(function) {
  if (branches == Branches::OnlyNeeded && function.module().isStructured() && !function.hasOneBlock())
    flow_ = controlFlowOf(function);
  pending_.reserve(function.instructionCount());
  for (const Block* block : function.blocks()) markRoots(*block);
  propagate();
}

void Liveness::markRoots(const Block& block) {
  for (const Instruction* instruction : block.instructions()) {
    if (instruction->is(Op::Store, Op::CopyMemory) && deferLocalStore(instruction)) continue;
    const bool isControlFlow = instruction->is(Op::Branch, Op::BranchConditional, Op::Switch, Op::Unreachable);
    if (isControlFlow ? !flow_ || isDegenerateBranch(*instruction) : !isDeletable(*instruction)) mark(instruction);
  }
  // A construct that control never leaves cannot be skipped.
  if (flow_ && block.merge() && !flow_->isReachable(block.merge())) pendingHeaders_.push_back(&block);
}

// Every reader of a local uses its address, so the stores to it only become live when the variable does.
bool Liveness::deferLocalStore(const Instruction* store) {
  const Instruction* root = rootOf(store->operand(0));
  if (!root->is(Op::Variable) || root->isGlobal() || isVolatileAccess(*store)) return false;
  const Instruction* earlier = std::exchange(localStores_[root], store);
  if (earlier) localStores_[store] = earlier;
  return true;
}

inline void Liveness::mark(const Instruction* instruction) {
  if (instruction->block() && live_.insert(instruction)) pending_.push_back(instruction);
}

inline void Liveness::markBlock(const Block* block) {
  if (!flow_ || std::exchange(liveBlocks_[block], true)) return;
  if (block->isLoopHeader()) pendingHeaders_.push_back(block);
  if (const Block* header = flow_->enclosingHeader(block)) pendingHeaders_.push_back(header);
}

void Liveness::markExits(const Block* header) {
  mark(header->terminator());
  markEdgesInto(header->merge());
  if (header->isLoopHeader()) {
    markEdgesInto(header->continueTarget());
    markEdgesInto(header);
  } else if (header->terminator()->is(Op::Switch)) {
    // A case may fall through on a condition.
    for (const Block* target : header->successors()) markEdgesInto(target);
  }
}

void Liveness::markEdgesInto(const Block* target) {
  if (std::exchange(liveTargets_[target], true)) return;
  for (const Block* source : flow_->predecessors(target)) mark(source->terminator());
}

void Liveness::propagate() {
  while (!pending_.empty() || !pendingHeaders_.empty()) {
    if (pending_.empty()) {
      const Block* header = pendingHeaders_.back();
      pendingHeaders_.pop_back();
      if (!std::exchange(liveConstructs_[header], true)) markExits(header);
      continue;
    }
    const Instruction* instruction = pending_.back();
    pending_.pop_back();
    const Block* block = instruction->block();
    markBlock(block);
    if (instruction->is(Op::Variable, Op::Store, Op::CopyMemory)) {
      if (const Instruction* store = localStores_.get(instruction)) mark(store);
    }
    if (flow_ && instruction->isTerminator() && block->merge()) pendingHeaders_.push_back(block);
    for (const Instruction* value : instruction->values()) mark(value);
    for (std::uint32_t i = 1; instruction->is(Op::Phi) && i < instruction->operandCount(); i += 2) {
      mark(instruction->blockOperand(i)->terminator());
    }
  }
}

}  // namespace spvopt
