#include "passes/storage/loops/entry_tests.hpp"

#include "edit/builder.hpp"
#include "edit/cfg_edit.hpp"
#include "edit/structured.hpp"
#include "ir/constants.hpp"

namespace spvopt {
namespace {

constexpr std::size_t kMaxEntryTests = 16;

/// If the edge from `block` to `target` leads straight out of the loop, returns the block whose terminator leaves it.
Block* exitingBlockOf(const ControlFlow& flow, const Loop& loop, Block* block, Block* target) {
  if (target == loop.header->merge()) return block;
  const Instruction* last = target->terminator();
  const bool leaves =
      last->is(Op::Return, Op::ReturnValue) || (last->is(Op::Branch) && last->operand(0) == loop.header->merge());
  return leaves && flow.predecessors(target).size() == 1 ? target : nullptr;
}

}  // namespace

std::vector<EntryTest> findEntryTests(const ControlFlow& flow, const Loop& loop,
                                      const Rematerialization::Rules& invariants) {
  if (!loop.entry) return {};
  std::vector<Block*> branching;
  for (Block* block = loop.latch; block != loop.header;) {
    block = flow.immediateDominator(block);
    if (block->terminator()->is(Op::BranchConditional) && flow.loopOf(block) == loop.header) branching.push_back(block);
  }
  std::vector<Rematerialization::Substitution> firstTrip;
  for (const Instruction* phi : loop.header->phis()) firstTrip.push_back({phi, incomingValue(*phi, loop.entry)});

  std::vector<EntryTest> tests;
  for (auto block = branching.rbegin(); block != branching.rend() && tests.size() < kMaxEntryTests; ++block) {
    const Instruction* branch = (*block)->terminator();
    Block* exitingIfTrue = exitingBlockOf(flow, loop, *block, branch->blockOperand(1));
    Block* exiting = exitingIfTrue ? exitingIfTrue : exitingBlockOf(flow, loop, *block, branch->blockOperand(2));
    if (!exiting) continue;
    Instruction* condition = branch->operand(0);
    std::optional<Rematerialization> plan = Rematerialization::find({&condition, 1}, invariants, firstTrip);
    if (!plan) break;
    tests.push_back({*block, exiting, std::move(*plan), !exitingIfTrue});
  }
  return tests;
}

Instruction* EntryConditions::passes(std::size_t count) {
  while (passed_.size() < count) {
    const EntryTest& test = tests_[passed_.size()];
    passed_.push_back(shortCircuit(passed_.empty() ? nullptr : passed_.back(), [&](Instruction* position) {
      Instruction* condition = test.condition.emit(position)[0];
      return test.passesIfTrue ? condition : Builder(position).logicalNot(condition);
    }));
  }
  return passed_[count - 1];
}

Instruction* EntryConditions::andThen(std::size_t count, const std::function<Instruction*(Instruction*)>& emit) {
  return shortCircuit(count == 0 ? nullptr : passes(count), emit);
}

// A null `first` is true.
Instruction* EntryConditions::shortCircuit(Instruction* first,
                                           const std::function<Instruction*(Instruction*)>& emitSecond) const {
  if (!first) return emitSecond(entry_);
  Block* before = entry_->block();
  Instruction* guarded = insertIf(entry_, first);
  Instruction* second = emitSecond(guarded);
  Instruction* no = boolConstant(before->function()->module(), false);
  return addPhi(entry_->block(), first->type(), {second, guarded->block(), no, before});
}

}  // namespace spvopt
