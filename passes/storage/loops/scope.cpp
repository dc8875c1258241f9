#include "passes/storage/loops/scope.hpp"

#include "edit/loop_edit.hpp"

namespace spvopt {
namespace {

/// In a loop with more events than this, only loads from read-only memory count as invariant.
constexpr std::size_t kMaxEventsToSearch = 64;

}  // namespace

LoopScope::LoopScope(const ControlFlow& controlFlow, AffineIndices& affineIndices, const Aliasing& aliasAnalysis,
                     Block* header, std::span<MemoryEvent> loopEvents)
    : flow(controlFlow),
      indices(affineIndices),
      aliasing(aliasAnalysis),
      events(loopEvents),
      edges{header},
      loop_(indices.loop(header)),
      invariants_{[this](const Instruction& value) { return !contains(value); },
                  [this](const Instruction& load) { return isStable(load); }},
      lastCertain_(loop_.latch) {
  findReturns();
  findEntryTest();
  const auto endsTrip = [&](const Block* block) {
    while (!flow.dominates(lastCertain_, block)) lastCertain_ = flow.immediateDominator(lastCertain_);
  };
  for (const Block* block : exitingBlocks(flow, header)) {
    if (block != testBlock_ && flow.isReachable(block)) endsTrip(block);
  }
  for (const Instruction* exit : edges.returns) endsTrip(exit->block());
}

void LoopScope::findReturns() {
  for (const Block* block : flow.construct(edges.header)) {
    Instruction* last = block->terminator();
    if (last->is(Op::Return, Op::ReturnValue) && flow.isReachable(block)) edges.returns.push_back(last);
  }
}

void LoopScope::findEntryTest() {
  Block* block = edges.header;
  while (block->terminator()->is(Op::Branch)) {
    block = block->terminator()->blockOperand(0);
    if (block->isLoopHeader() || flow.predecessors(block).size() != 1 || !flow.contains(edges.header, block)) return;
  }
  const Instruction* branch = block->terminator();
  if (!branch->is(Op::BranchConditional) || !loop_.entry || block == loop_.latch) return;
  edges.entersIfTrue = branch->operand(2) == edges.header->merge();
  if (edges.entersIfTrue == (branch->operand(1) == edges.header->merge())) return;

  const ExitTest* counting = countingTest(loop_);
  if (!counting || counting->block != block || counting->passCount() == 0) {
    std::vector<Rematerialization::Substitution> firstTrip;
    for (const Instruction* phi : edges.header->phis()) {
      firstTrip.push_back({phi, phi->operand(phi->operand(1) == loop_.entry ? 0 : 2)});
    }
    Instruction* condition = branch->operand(0);
    edges.entryTest = Rematerialization::find({&condition, 1}, invariants_, firstTrip);
    if (!edges.entryTest) return;
  }
  testBlock_ = block;
}

bool LoopScope::isStable(const Instruction& load) const {
  const PointerPath path(load.operand(0));
  if (aliasing.isReadOnly(path)) return true;
  if (events.size() > kMaxEventsToSearch) return false;
  bool isAnEvent = false;
  for (const MemoryEvent& event : events) {
    // Memory that an enclosing loop has promoted is out of date.
    if (event.instruction == &load) isAnEvent = !event.isClaimed;
    if (event.blocker || (!event.instruction->is(Op::FunctionCall) && aliasing.mayWrite(*event.instruction, path))) {
      return false;
    }
  }
  return isAnEvent;
}

Certainty LoopScope::certaintyOf(const Block* block) const {
  if (!flow.dominates(block, lastCertain_)) return Certainty::Maybe;
  return !edges.entryTest || flow.dominates(block, testBlock_) ? Certainty::Always : Certainty::IfEntered;
}

std::optional<std::uint64_t> LoopScope::mostTrips() const {
  const ExitTest* test = countingTest(loop_);
  if (!test) return std::nullopt;
  return test->passCount().value_or(0) + (test->block == loop_.latch ? 1 : 0);
}

}  // namespace spvopt
