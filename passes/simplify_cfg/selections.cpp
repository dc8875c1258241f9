#include "analysis/control_flow.hpp"
#include "edit/cfg_edit.hpp"
#include "passes/simplify_cfg/steps.hpp"

namespace spvopt {
namespace {

/// If `block` is empty and only branches forward to a merge block or a continue target, returns that target.
Block* emptyExit(const ControlFlow& flow, const Block* block) {
  if (!block->front()->is(Op::Branch) || block->merge() || !flow.isPlain(block)) return nullptr;
  Block* target = block->front()->blockOperand(0);
  const bool isForward = flow.position(target) > flow.position(block);
  return isForward && (flow.headerMergingAt(target) || flow.loopContinuingAt(target)) ? target : nullptr;
}

class EmptyBlockBypass {
 public:
  explicit EmptyBlockBypass(Function& function)
      : function_(function), flow_(controlFlowOf(function)), lastSource_(function) {}

  bool run() {
    bool changed = false;
    for (Block* block : flow_->blocks()) {
      if (!block->isErased() && block->terminator()->is(Op::BranchConditional, Op::Switch))
        changed |= bypassFrom(block);
    }
    return changed;
  }

 private:
  bool bypassFrom(Block* source) {
    Instruction* branch = source->terminator();
    for (const Block* successor : source->successors()) lastSource_[successor] = source;
    bypassed_.clear();
    for (std::uint32_t i = 1; i < branch->operandCount(); ++i) {
      if (branch->operands()[i].isLiteral()) continue;
      Block* empty = branch->blockOperand(i);
      Block* target = emptyExit(*flow_, empty);
      // Each case must be a block of the switch itself, or its merge block.
      if (!target || (branch->is(Op::Switch) && target != source->merge())) continue;
      if (lastSource_[empty] == source) {
        // A phi can tell two edges apart only if they come from different blocks.
        if (target->hasPhis() && std::exchange(lastSource_[target], source) == source) continue;
        lastSource_[empty] = nullptr;
        bypassed_.push_back(empty);
      }
      branch->setOperand(i, target);
    }
    for (Block* empty : bypassed_) function_.eraseBlock(empty, source);
    return !bypassed_.empty();
  }

  Function& function_;
  std::shared_ptr<const ControlFlow> flow_;
  BlockMap<const Block*> lastSource_;
  std::vector<Block*> bypassed_;
};

bool dropDefaultCases(Instruction* branch) {
  const std::uint32_t stride = (branch->operand(0)->type()->width() + 31) / 32 + 1;
  std::uint32_t kept = 2;
  for (std::uint32_t i = 2; i < branch->operandCount(); i += stride) {
    if (branch->operand(i + stride - 1) == branch->operand(1)) continue;
    for (std::uint32_t word = 0; word < stride && kept != i; ++word)
      branch->setOperand(kept + word, branch->operands()[i + word]);
    kept += stride;
  }
  if (kept == branch->operandCount()) return false;
  branch->truncateOperands(kept);
  return true;
}

/// `if (c) break;` needs no merge instruction. Nested code keeps it, because there it is free and helps decompilers.
bool dropMergeOfExit(const ControlFlow& flow, Block* header) {
  const Block* loop = flow.enclosingLoop(header);
  if (!loop) return false;
  const Instruction& branch = *header->terminator();
  const auto isExit = [&](const Instruction* target) {
    return target == loop->merge() || target == loop->continueTarget();
  };
  if (!isExit(branch.operand(1)) && !isExit(branch.operand(2))) return false;
  const Blocks sources = flow.predecessors(header->merge());
  if (sources.size() > 1 || header->control() != 0) return false;
  if (!sources.empty()) {
    const bool canDrop =
        sources[0] == header ? flow.enclosingHeader(header) == loop : sources[0]->terminator()->is(Op::Branch);
    if (!canDrop) return false;
  }
  header->clearMerge();
  return true;
}

/// Turns `if (c) { ...; continue; } break;` into `if (!c) break; ...`, which can then join the loop's header.
bool breakAtHeader(const ControlFlow& flow, Block* header) {
  const Block* loop = flow.enclosingHeader(header);
  Block* merge = header->merge();
  if (!loop || !loop->isLoopHeader() || header->control() != 0 || merge->merge()) return false;
  if (!merge->front()->is(Op::Branch) || merge->front()->operand(0) != loop->merge()) return false;
  const Blocks sources = flow.predecessors(merge);
  if (sources.size() != 1 || sources[0] != header) return false;
  for (const Block* target : header->successors()) {
    if (target == loop->merge()) return false;
  }
  header->clearMerge();
  retargetEdges(header, merge, loop->merge());
  header->function()->eraseBlock(merge, header);
  return true;
}

/// If neither arm reaches the merge block, one of the arms can become the merge block.
bool replaceUnreachableMerge(const ControlFlow& flow, Block* header) {
  if (flow.isReachable(header->merge())) return false;
  const Instruction& branch = *header->terminator();
  for (Block* arm : {branch.blockOperand(2), branch.blockOperand(1)}) {
    if (!flow.isPlain(arm) || branch.operand(1) == branch.operand(2)) continue;
    header->setMerge(arm);
    return true;
  }
  return false;
}

}  // namespace

bool bypassEmptyBlocks(Function& function) { return EmptyBlockBypass(function).run(); }

bool trimSelections(Function& function) {
  const auto flow = controlFlowOf(function);
  bool changed = false;
  for (Block* block : flow->blocks()) {
    if (block->isErased() || !block->isSelectionHeader()) continue;
    Instruction* branch = block->terminator();
    if (branch->is(Op::Switch)) {
      // The order of the cases defines fall-through, so only cases that lead to the merge block may be dropped.
      if (branch->operand(1) == block->merge()) changed |= dropDefaultCases(branch);
    } else if (branch->is(Op::BranchConditional)) {
      changed |= dropMergeOfExit(*flow, block) || breakAtHeader(*flow, block) || replaceUnreachableMerge(*flow, block);
    }
  }
  if (changed) tidyControlFlow(function);
  return changed;
}

}  // namespace spvopt
