#include "edit/guarded_run.hpp"

#include "edit/builder.hpp"
#include "edit/cfg_edit.hpp"
#include "ir/constants.hpp"

namespace spvopt {
namespace {

class RunGuard {
 public:
  RunGuard(Function& function, Instruction* state, std::uint32_t code, const ExitCode& exitCode)
      : module_(function.module()),
        state_(state),
        code_(code),
        exitCode_(exitCode),
        members_(module_),
        breakables_{{function.addBlock()}} {}

  Block* run(Block* open, Blocks blocks) {
    for (const Block* block : blocks) members_.insert(block);
    Block* end = breakables_[0].merge;
    Builder header = Builder::atEnd(open, blocks[0]->front()->location());
    header.emit(Op::Switch, nullptr, {header.load(state_), end, Literal(code_), blocks[0]});
    open->setMerge(end);
    for (Block* block : blocks) visit(block);
    return end;
  }

 private:
  /// A loop or a switch that the walk is in.
  struct Breakable {
    Block* merge;
    /// Some break from it is on its way out of the run.
    bool isLeft = false;
  };

  void visit(Block* block) {
    if (breakables_.back().merge == block) {
      const bool isLeft = breakables_.back().isLeft;
      breakables_.pop_back();
      if (isLeft) block = passBreakOn(block);
    }
    if (block->isLoopHeader() || (block->merge() && block->terminator()->is(Op::Switch))) {
      breakables_.push_back({block->merge()});
    }
    redirectExits(block);
  }

  /// Starts `merge` with `if (state != code) break;`, and returns the rest of it.
  Block* passBreakOn(Block* merge) {
    Block* rest = splitBlockBefore(merge->firstNonPhi());
    Builder builder(merge->terminator());
    Instruction* isRunning = builder.compare(Op::IEqual, builder.load(state_), u32Constant(module_, code_));
    Block* outer = addBreak(merge);
    module_.rewrite(merge->terminator(), Op::BranchConditional, {isRunning, rest, outer});
    return rest;
  }

  /// Prepares for an edge from `block` to the innermost merge block, and returns that.
  Block* addBreak(Block* block) {
    Breakable& innermost = breakables_.back();
    innermost.isLeft = true;
    if (!innermost.merge->hasPhis() || incomingValue(*innermost.merge->front(), block)) return innermost.merge;
    for (Instruction* phi : innermost.merge->phis()) {
      module_.appendOperands(phi, {undefValue(module_, phi->type()), block});
    }
    return innermost.merge;
  }

  void redirectExits(Block* block) {
    Instruction* terminator = block->terminator();
    std::vector<const Block*> outside;
    bool staysInside = false;
    for (const Block* target : block->successors()) {
      if (!members_.contains(target)) outside.push_back(target);
      staysInside |= members_.contains(target) && target != breakables_.back().merge;
    }
    if (outside.empty() && !(terminator->is(Op::Return) && exitCode_(nullptr))) return;

    Builder builder(terminator);
    builder.store(state_, stateAfter(builder, *terminator));
    Block* merge = addBreak(block);
    if (!staysInside) return replaceWithBranch(block, merge);
    for (const Block* target : outside) retargetEdges(block, target, merge);
  }

  Instruction* stateAfter(Builder& builder, const Instruction& terminator) {
    const auto stateAt = [&](const Block* target) {
      return u32Constant(module_, target && members_.contains(target) ? code_ : exitCode_(target).value_or(code_));
    };
    if (terminator.is(Op::Return)) return stateAt(nullptr);
    if (terminator.is(Op::Branch)) return stateAt(terminator.blockOperand(0));
    Instruction* selector = terminator.operand(0);
    Instruction* state = stateAt(terminator.blockOperand(1));
    if (terminator.is(Op::BranchConditional)) {
      return builder.select(selector, state, stateAt(terminator.blockOperand(2)));
    }
    for (const SwitchCase& option : switchCases(terminator)) {
      Instruction* value = scalarConstant(module_, selector->type(), option.value);
      state = builder.select(builder.compare(Op::IEqual, selector, value), stateAt(option.target), state);
    }
    return state;
  }

  Module& module_;
  Instruction* state_;
  std::uint32_t code_;
  const ExitCode& exitCode_;
  InstructionSet members_;
  std::vector<Breakable> breakables_;
};

}  // namespace

Block* guardRun(Block* open, Blocks blocks, Instruction* state, std::uint32_t code, const ExitCode& exitCode) {
  return RunGuard(*open->function(), state, code, exitCode).run(open, blocks);
}

}  // namespace spvopt
