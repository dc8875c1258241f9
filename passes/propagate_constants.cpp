// Conditional constant propagation, with the optimistic lattice of SCCP (Wegman and Zadeck, "Constant propagation with
// conditional branches", 1991). The IR has no use lists, so it iterates over the blocks instead of a sparse worklist.
//
// simplify folds a phi only after it has seen all its inputs, which is too late for a loop. This pass assumes that an
// edge is never taken and that a phi is constant, until an iteration shows otherwise.
//
//   mode = 1;
//   for (...) { if (mode != 1) mode = 2; }     =>     for (...) { if (false) ...; }
//   out = mode;                                       out = 1;

#include "analysis/control_flow.hpp"
#include "edit/cfg_edit.hpp"
#include "edit/fold/fold.hpp"
#include "ir/constants.hpp"
#include "ir/effects.hpp"
#include "passes/passes.hpp"

namespace spvopt {
namespace {

/// A change needs one iteration for each back edge that it crosses. Giving up keeps the pass linear.
constexpr int kMaxIterations = 12;

class ConstantPropagation {
 public:
  explicit ConstantPropagation(Function& function)
      : flow_(controlFlowOf(function)), folder_(function.module()), constants_(function.module()), blocks_(function) {
    blocks_[function.entry()].isExecutable = true;
  }

  bool run() {
    if (!hasCandidate()) return false;
    for (int i = 0; i < kMaxIterations; ++i) {
      iterate();
      if (hasConverged()) return replaceConstants();
      if (!hasCandidate()) return false;
    }
    return false;
  }

 private:
  struct BlockState {
    bool isExecutable = false;
    bool isVisited = false;
    const Block* onlyTarget = nullptr;
  };

  bool isLoopEntry(const Block* block) const {
    for (const Block* source : flow_->predecessors(block)) {
      if (flow_->isReachable(source) && flow_->position(source) >= flow_->position(block)) return true;
    }
    return false;
  }

  /// Whether some loop phi may still turn out constant. Counters and sums are ruled out by their form.
  bool hasCandidate() const {
    for (const Block* block : flow_->blocks()) {
      if (!block->hasPhis() || !isLoopEntry(block)) continue;
      for (Instruction* phi : block->phis()) {
        if ((!blocks_[block].isVisited || latticeValue(phi) != phi) && mayStayConstant(*phi)) return true;
      }
    }
    return false;
  }

  static bool mayStayConstant(const Instruction& phi) {
    bool hasConstant = false;
    for (const Instruction* value : phi.values()) {
      if (value->is(Op::IAdd, Op::ISub) && value->operand(0) == &phi && isConstant(value->operand(1))) return false;
      if (value->is(Op::FAdd, Op::FSub) && (value->operand(0) == &phi || value->operand(1) == &phi)) return false;
      hasConstant |= isConstant(value);
    }
    return hasConstant;
  }

  /// Returns the constant that a visited value is assumed to be, or the value itself if it is overdefined.
  Instruction* latticeValue(Instruction* value) const { return constants_.get(value, value); }

  bool isExecutableEdge(const Block* from, const Block* to) const {
    return blocks_[from].isVisited && (!blocks_[from].onlyTarget || blocks_[from].onlyTarget == to);
  }

  Instruction* meet(Instruction* phi) const {
    Instruction* result = nullptr;
    for (std::uint32_t i = 0; i < phi->operandCount(); i += 2) {
      if (!isExecutableEdge(phi->blockOperand(i + 1), phi->block()) || phi->operand(i)->is(Op::Undef)) continue;
      Instruction* state = latticeValue(phi->operand(i));
      if (!isConstant(state) || (result && result != state)) return phi;
      result = state;
    }
    return result ? result : phi;
  }

  Instruction* evaluate(Instruction* instruction) {
    if (instruction->is(Op::Phi)) return meet(instruction);
    bool dependsOnAssumption = false;
    for (Instruction* value : instruction->values()) dependsOnAssumption |= latticeValue(value) != value;
    if (!dependsOnAssumption || !isMergeable(*instruction)) return instruction;
    operands_.clear();
    for (const Operand& operand : instruction->operands()) {
      operands_.push_back(operand.isLiteral() ? operand : latticeValue(operand.value()));
    }
    Instruction* result = folder_.evaluate(instruction->op(), instruction->type(), operands_, instruction);
    return result && isConstant(result) ? result : instruction;
  }

  void iterate() {
    for (const Block* block : flow_->blocks()) {
      if (!blocks_[block].isExecutable) continue;
      for (Instruction* instruction : block->instructions()) {
        if (!instruction->hasType()) continue;
        if (!blocks_[block].isVisited) {
          if (Instruction* state = evaluate(instruction); state != instruction) constants_[instruction] = state;
        } else if (latticeValue(instruction) != instruction && latticeValue(instruction) != evaluate(instruction)) {
          constants_[instruction] = instruction;
        }
      }
      followBranch(block);
    }
  }

  void followBranch(const Block* block) {
    const Instruction& branch = *block->terminator();
    const Instruction* selector =
        branch.is(Op::BranchConditional, Op::Switch) ? latticeValue(branch.operand(0)) : nullptr;
    const Block* onlyTarget = selector ? takenTarget(branch, selector) : nullptr;
    blocks_[block] = {true, true, onlyTarget};
    for (const Block* successor : block->successors())
      blocks_[successor].isExecutable |= isExecutableEdge(block, successor);
  }

  bool hasConverged() const {
    for (const Block* block : flow_->blocks()) {
      if (!blocks_[block].isExecutable) continue;
      if (!blocks_[block].isVisited) return false;
      for (Instruction* phi : block->phis()) {
        if (latticeValue(phi) != phi && meet(phi) != latticeValue(phi)) return false;
      }
    }
    return true;
  }

  bool replaceConstants() {
    bool changed = false;
    for (const Block* block : flow_->blocks()) {
      for (Instruction* instruction : block->instructions()) {
        Instruction* state = latticeValue(instruction);
        if (state == instruction) continue;
        instruction->replaceWith(state);
        changed = true;
      }
    }
    return changed;
  }

  std::shared_ptr<const ControlFlow> flow_;
  Folder folder_;
  InstructionMap<Instruction*> constants_;  // Only values that were constant at their first visit have an entry.
  BlockMap<BlockState> blocks_;
  std::vector<Operand> operands_;
};

}  // namespace

bool propagateConstants(Function& function, PassContext& /*context*/) { return ConstantPropagation(function).run(); }

}  // namespace spvopt
