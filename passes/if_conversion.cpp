// If-conversion.
//
// A branch around a few cheap operations costs a GPU more than the operations do, and five instructions of structure.
// Both arms are computed instead, and the phis become selects.
//
//   if (c) x = a + 1; else x = b;     =>     x = c ? a + 1 : b;

#include "analysis/control_flow.hpp"
#include "edit/builder.hpp"
#include "edit/cfg_edit.hpp"
#include "ir/effects.hpp"
#include "passes/passes.hpp"

namespace spvopt {
namespace {

/// What both arms together may cost, in simple operations; more where the source asks for it.
constexpr int kBudget = 10;
constexpr int kBudgetIfFlatten = 256;

int costOf(const Instruction& instruction) {
  switch (instruction.op()) {
  case Op::CompositeExtract:
  case Op::CompositeConstruct:
  case Op::CompositeInsert:
  case Op::VectorShuffle:
  case Op::Bitcast: return 0;
  case Op::ExtInst:
  case Op::FDiv:
  case Op::FMod:
  case Op::FRem:
  case Op::UDiv:
  case Op::SDiv:
  case Op::UMod:
  case Op::SMod:
  case Op::SRem: return 4;
  case Op::MatrixTimesVector:
  case Op::VectorTimesMatrix:
  case Op::MatrixTimesMatrix: return 8;
  default: return 1;
  }
}

class IfConversion {
 public:
  explicit IfConversion(Block* header)
      : header_(header), budget_(hasBit(header->control(), SelectionControl::Flatten) ? kBudgetIfFlatten : kBudget) {}

  bool run() {
    Instruction* branch = header_->terminator();
    Block* merge = header_->merge();
    const Block* trueEnd = followArm(branch->blockOperand(1));
    const Block* falseEnd = trueEnd ? followArm(branch->blockOperand(2)) : nullptr;
    if (!falseEnd || trueEnd == falseEnd || merge->isLoopHeader()) return false;
    Module& module = header_->function()->module();
    for (const Instruction* phi : merge->phis()) {
      if (!allowsSelect(module, *phi->type()) || phi->operandCount() != 4) return false;
      // A driver copies an aggregate member by member.
      if (phi->type()->scalarCount() > kLargestSelect) return false;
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
  static constexpr std::uint32_t kLargestSelect = 16;
  /// Bounds the work on operations that cost nothing, which nested selections would each walk again.
  static constexpr int kMostInstructions = 1024;

  /// The block from which an arm enters the merge block, if the arm is a straight run of cheap operations.
  const Block* followArm(Block* start) {
    const Block* last = header_;
    for (Block* block = start; block != header_->merge(); block = block->terminator()->blockOperand(0)) {
      if (block->merge() || !block->terminator()->is(Op::Branch)) return nullptr;
      for (const Instruction* instruction : block->instructions()) {
        if (++walked_ > kMostInstructions) return nullptr;
        if (instruction->isTerminator()) continue;
        budget_ -= costOf(*instruction);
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
  // Inner selections first, so that a nest can flatten in one go.
  for (auto at = flow->blocks().rbegin(); at != flow->blocks().rend(); ++at) {
    Block* header = *at;
    if (!header->isSelectionHeader() || !header->terminator()->is(Op::BranchConditional)) continue;
    if (!hasBit(header->control(), SelectionControl::DontFlatten)) changed |= IfConversion(header).run();
  }
  return changed;
}

}  // namespace spvopt
