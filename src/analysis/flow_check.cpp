#include "analysis/flow_check.hpp"

#include "analysis/control_flow.hpp"

namespace spvopt {
namespace {

class FlowCheck {
 public:
  explicit FlowCheck(const Function& function) : flow_(controlFlowOf(function)), awaitedBy_(function) {}

  void checkAll(bool isStructured) {
    for (const Block* block : flow_->blocks()) {
      for (const Instruction* instruction : block->instructions()) {
        if (instruction->is(Op::Phi)) {
          checkPhi(*instruction);
        } else {
          checkUses(*instruction);
        }
      }
      if (!isStructured) continue;
      checkMerge(*block);
      checkEdgesInto(*block);
    }
  }

 private:
  void checkUses(const Instruction& user) const {
    for (const Instruction* value : user.values()) {
      if (value->block() != user.block() && !flow_->isAvailable(value, user.block())) {
        value->fail("does not dominate all its uses");
      }
    }
  }

  void checkPhi(const Instruction& phi) {
    const Blocks predecessors = flow_->predecessors(phi.block());
    if (phi.operandCount() != 2 * predecessors.size()) phi.fail("does not match the predecessors of its block");
    for (const Block* predecessor : predecessors) awaitedBy_[predecessor] = &phi;
    for (std::uint32_t i = 0; i < phi.operandCount(); i += 2) {
      const Block* source = phi.blockOperand(i + 1);
      if (std::exchange(awaitedBy_[source], nullptr) != &phi) phi.fail("does not match the predecessors of its block");
      if (flow_->isReachable(source) && !flow_->isAvailable(phi.operand(i), source)) {
        phi.operand(i)->fail("does not dominate all its uses");
      }
    }
  }

  static void checkMerge(const Block& block) {
    const Instruction& branch = *block.terminator();
    const bool fits = block.isLoopHeader() ? branch.is(Op::Branch, Op::BranchConditional)
                      : block.merge()      ? branch.is(Op::BranchConditional, Op::Switch)
                                           : !branch.is(Op::Switch);
    if (!fits) block.fail("has a merge instruction that does not fit its branch");
    if (block.isLoopHeader() && block.continueTarget() == block.merge()) block.fail("continues at its merge block");
  }

  void checkEdgesInto(const Block& block) const {
    const Block* header = flow_->enclosingHeader(&block);
    std::uint32_t backEdges = 0;
    bool hasUnreachableSource = false;
    for (const Block* source : flow_->predecessors(&block)) {
      if (!flow_->isReachable(source)) {
        hasUnreachableSource = true;
      } else if (flow_->position(source) >= flow_->position(&block)) {
        if (!block.isLoopHeader() || !flow_->contains(&block, source)) source->fail("branches back, but in no loop");
        ++backEdges;
      } else if (header && !flow_->contains(header, source)) {
        source->fail("branches into the middle of a construct");
      }
    }
    if (block.isLoopHeader() && (backEdges > 1 || (backEdges == 0 && !hasUnreachableSource))) {
      block.fail("heads a loop that has no back edge, or several");
    }
  }

  std::shared_ptr<const ControlFlow> flow_;
  BlockMap<const Instruction*> awaitedBy_;  // For each predecessor, the phi that must still list it.
};

}  // namespace

void checkFlow(const Function& function) {
  // The reader has already checked the order of definitions and uses within a block.
  if (function.blockNumberBound() > 1) FlowCheck(function).checkAll(function.module().isStructured());
}

}  // namespace spvopt
