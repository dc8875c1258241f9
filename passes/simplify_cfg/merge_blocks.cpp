#include "analysis/control_flow.hpp"
#include "analysis/convergence.hpp"
#include "edit/cfg_edit.hpp"
#include "passes/simplify_cfg/steps.hpp"

namespace spvopt {
namespace {

/// Merges each block with its successor where it can. The merged block keeps the identity of the first and takes the
/// roles of both. `flow_` is not updated, but stays correct for the second block and for the edges into the first.
class BlockMerger {
 public:
  explicit BlockMerger(Function& function) : function_(function), flow_(controlFlowOf(function)) {}

  bool run() {
    bool changed = false;
    for (Block* block : flow_->blocks()) {
      if (block->isErased()) continue;
      isMergeOrContinue_ = flow_->headerMergingAt(block) || flow_->loopContinuingAt(block);
      while (Block* next = mergeableSuccessor(block)) {
        merge(block, next);
        changed = true;
      }
    }
    return changed;
  }

 private:
  Block* mergeableSuccessor(Block* block) const {
    if (!block->terminator()->is(Op::Branch)) return nullptr;
    Block* next = block->terminator()->blockOperand(0);
    if (flow_->predecessors(next).size() != 1 || next->isLoopHeader() || block->isSelectionHeader()) return nullptr;
    if (!function_.module().isStructured()) return isKernelWithMerges_ ? nullptr : next;
    if (block->isLoopHeader()) return canJoinLoopHeader(*block, *next) ? next : nullptr;
    if (const Block* loop = flow_->loopContinuingAt(next)) {
      return !isMergeOrContinue_ && flow_->enclosingHeader(block) == loop ? next : nullptr;
    }
    Block* header = flow_->headerMergingAt(next);
    return !header || canLeaveConstruct(*block, *header) ? next : nullptr;
  }

  bool canJoinLoopHeader(const Block& loop, const Block& next) const {
    if (next.merge() || &next == loop.merge() || !next.terminator()->is(Op::Branch, Op::BranchConditional))
      return false;
    // A header is its own continue target only in a loop of one block.
    return &next != loop.continueTarget() || flow_->backEdgeBlock(&loop) == &next;
  }

  /// Whether `block`, the only exit from the construct of `header`, can become its merge block.
  bool canLeaveConstruct(const Block& block, Block& header) const {
    const Blocks sources = flow_->predecessors(&block);
    if (isMergeOrContinue_ || sources.size() != 1) return false;
    const Block* source = sources[0]->resolved()->asBlock();
    const bool isOwnTarget = source == header.resolved();
    if (source->terminator()->is(Op::Switch) && !isOwnTarget) return false;
    // Invocations that leave in different iterations reconverge at the merge block.
    return !involvesOtherInvocations(block);
  }

  void merge(Block* block, Block* next) {
    isMergeOrContinue_ = isMergeOrContinue_ || flow_->headerMergingAt(next) || flow_->loopContinuingAt(next);
    block->terminator()->erase();
    for (Instruction* instruction : next->allInstructions()) {
      if (instruction->is(Op::Phi)) {
        instruction->replaceWith(instruction->operand(0));
      } else {
        block->append(instruction);
      }
    }
    if (next->merge()) moveMerge(next, block);
    function_.eraseBlock(next, block);
  }

  bool hasMergeInstructions() const {
    for (const Block* block : function_.blocks()) {
      if (block->merge()) return true;
    }
    return false;
  }

  Function& function_;
  std::shared_ptr<const ControlFlow> flow_;
  /// No rules govern the merge instructions of a kernel, so we cannot tell what they would mean after merging blocks.
  const bool isKernelWithMerges_ = !function_.module().isStructured() && hasMergeInstructions();
  bool isMergeOrContinue_ = false;  // Whether the current block is a merge block or a continue target.
};

}  // namespace

bool mergeBlocks(Function& function) { return BlockMerger(function).run(); }

}  // namespace spvopt
