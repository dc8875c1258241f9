// If-conversion.
//
// A branch around a few cheap operations costs a GPU more than the operations do, and five instructions of structure.
// Both arms are computed instead, and the phis become selects.
//
//   if (c) x = a + 1; else x = b;     =>     x = c ? a + 1 : b;

#include "analysis/control_flow.hpp"
#include "analysis/target.hpp"
#include "edit/builder.hpp"
#include "edit/cfg_edit.hpp"
#include "ir/effects.hpp"
#include "passes/passes.hpp"

namespace spvopt {
namespace {

/// What both arms together may cost where the source asks for Flatten, in simple operations.
constexpr int kBudgetIfFlatten = 256;

class IfConversion {
 public:
  explicit IfConversion(Block* header)
      : header_(header),
        budget_(hasBit(header->control(), SelectionControl::Flatten) ? kBudgetIfFlatten : target::kBranchCost) {}

  bool run() {
    Instruction* branch = header_->terminator();
    Block* merge = header_->merge();
    const Block* trueEnd = followArm(branch->blockOperand(1));
    const Block* falseEnd = trueEnd ? followArm(branch->blockOperand(2)) : nullptr;
    if (!falseEnd || trueEnd == falseEnd || merge->isLoopHeader()) return false;
    for (const Instruction* phi : merge->phis()) {
      if (!allowsSelect(*phi->type()) || phi->operandCount() != 4) return false;
      if (!incomingValue(*phi, trueEnd) || !incomingValue(*phi, falseEnd)) return false;
    }

    for (const Block* block : arms_) {
      for (Instruction* instruction : block->allInstructions()) {
        if (!instruction->isTerminator() && !instruction->isDebug()) instruction->moveBefore(branch);
      }
    }
    Builder builder(branch);
    for (Instruction* phi : merge->phis()) {
      Instruction* select =
          builder.select(branch->operand(0), incomingValue(*phi, trueEnd), incomingValue(*phi, falseEnd));
      select->shareAnnotations(*phi);
      phi->replaceWith(select);
    }
    replaceWithBranch(header_, merge);
    return true;
  }

 private:
  /// Bounds the work on operations that cost nothing, which nested selections would each walk again.
  static constexpr int kMaxInstructions = 1024;

  /// Returns the block from which the arm enters the merge block, or null unless it is cheap straight-line code.
  const Block* followArm(Block* start) {
    const Block* last = header_;
    for (Block* block = start; block != header_->merge(); block = block->terminator()->blockOperand(0)) {
      if (block->merge() || !block->terminator()->is(Op::Branch)) return nullptr;
      for (const Instruction* instruction : block->instructions()) {
        if (++walked_ > kMaxInstructions) return nullptr;
        if (instruction->isTerminator()) continue;
        budget_ -= target::costOf(*instruction);
        if (budget_ < 0 || !isSpeculatable(*instruction)) return nullptr;
      }
      arms_.push_back(block);
      last = block;
    }
    return last;
  }

  Block* header_;
  int budget_;
  int walked_ = 0;
  std::vector<Block*> arms_;
};

}  // namespace

bool convertIfs(Function& function, PassContext& /*context*/) {
  if (!function.module().isStructured()) return false;
  const auto flow = controlFlowOf(function);
  bool changed = false;
  // Inner selections come first, so that one run of the pass can flatten a whole nest.
  for (auto at = flow->blocks().rbegin(); at != flow->blocks().rend(); ++at) {
    Block* header = *at;
    if (!header->isSelectionHeader() || !header->terminator()->is(Op::BranchConditional)) continue;
    if (!hasBit(header->control(), SelectionControl::DontFlatten)) changed |= IfConversion(header).run();
  }
  return changed;
}

}  // namespace spvopt
