#include "edit/guarded_run.hpp"

#include "edit/break_chain.hpp"
#include "edit/builder.hpp"
#include "edit/cfg_edit.hpp"
#include "ir/constants.hpp"

namespace spvopt {
namespace {

/// Computes `stateAt(target)` for the target that `terminator` takes. A return has a null target.
template <class StateAt>
Instruction* selectState(Builder& builder, const Instruction& terminator, StateAt stateAt) {
  if (terminator.is(Op::Return)) return stateAt(nullptr);
  if (terminator.is(Op::Branch)) return stateAt(terminator.blockOperand(0));
  Instruction* selector = terminator.operand(0);
  Instruction* state = stateAt(terminator.blockOperand(1));
  if (terminator.is(Op::BranchConditional)) return builder.select(selector, state, stateAt(terminator.blockOperand(2)));
  for (const SwitchCase& option : switchCases(terminator)) {
    Instruction* value = scalarConstant(builder.module(), selector->type(), option.value);
    state = builder.select(builder.compare(Op::IEqual, selector, value), stateAt(option.target), state);
  }
  return state;
}

}  // namespace

Block* guardRun(Block* open, Blocks blocks, Instruction* state, std::uint32_t code, const ExitCode& exitCode) {
  Module& module = open->function()->module();
  Block* end = open->function()->addBlock();
  Builder header = Builder::atEnd(open, blocks[0]->front()->location());
  header.emit(Op::Switch, nullptr, {header.load(state), end, Literal(code), blocks[0]});
  open->setMerge(end);

  InstructionSet members(module);
  for (const Block* block : blocks) members.insert(block);
  const auto stateAt = [&](const Block* target) {
    return u32Constant(module, target && members.contains(target) ? code : exitCode(target).value_or(code));
  };
  std::vector<Jump> jumps;
  for (Block* block : blocks) {
    std::vector<const Block*> outside;
    bool staysInside = false;
    for (const Block* target : block->successors()) {
      if (!members.contains(target)) outside.push_back(target);
      staysInside |= members.contains(target);
    }
    if (outside.empty() && !(block->terminator()->is(Op::Return) && exitCode(nullptr))) continue;
    Builder builder(block->terminator());
    builder.store(state, selectState(builder, *block->terminator(), stateAt));
    for (const Block* target : outside) retargetEdges(block, target, end);
    if (!staysInside) replaceWithBranch(block, end);
    jumps.push_back({block});
  }
  turnJumpsIntoBreaks(blocks, end, jumps, [&](Instruction* position) {
    Builder builder(position);
    return builder.compare(Op::IEqual, builder.load(state), u32Constant(module, code));
  });
  return end;
}

}  // namespace spvopt
