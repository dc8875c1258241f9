#include "passes/storage/loops/scope.hpp"

#include <algorithm>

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
  findCertainCode();
  const Block* beforeMerge = flow.immediateDominator(header->merge());
  for (Instruction* exit : returns_) {
    // Values that reach the merge block must reach it from the new break too.
    const bool canBreak = exit->is(Op::Return) && flow.enclosingBreakable(exit->block()) == header && beforeMerge &&
                          flow.dominates(beforeMerge, exit->block());
    edges.returns.push_back({exit, certaintyOf(exit->block()).tests, canBreak});
  }
}

void LoopScope::findReturns() {
  for (const Block* block : flow.construct(edges.header)) {
    Instruction* last = block->terminator();
    if (last->is(Op::Return, Op::ReturnValue) && flow.isReachable(block)) returns_.push_back(last);
  }
}

void LoopScope::findCertainCode() {
  std::vector<EntryTest>& tests = edges.entryTests;
  tests = findEntryTests(flow, loop_, invariants_);
  const ExitTest* counting = countingTest(loop_);
  const Block* passedAtFirst = counting && counting->passCount() != 0 ? counting->block : nullptr;
  std::erase_if(tests, [&](const EntryTest& test) { return test.block == passedAtFirst; });

  const auto endsTrip = [&](const Block* block) {
    if (block == passedAtFirst || !flow.isReachable(block) || std::ranges::count(tests, block, &EntryTest::exiting) > 0)
      return;
    while (!flow.dominates(lastCertain_, block)) lastCertain_ = flow.immediateDominator(lastCertain_);
  };
  for (const Block* block : exitingBlocks(flow, edges.header)) endsTrip(block);
  for (const Instruction* exit : returns_) endsTrip(exit->block());
  // The first trip may end before a later test, so its condition may not be safe to compute.
  std::erase_if(tests, [&](const EntryTest& test) { return flow.dominates(lastCertain_, test.block); });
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
  const auto isBefore = [&](const EntryTest& test) {
    return block != test.block && block != test.exiting && flow.dominates(test.block, block);
  };
  return {static_cast<std::size_t>(std::ranges::count_if(edges.entryTests, isBefore)),
          flow.dominates(block, lastCertain_)};
}

std::optional<std::uint64_t> LoopScope::mostTrips() const {
  const ExitTest* test = countingTest(loop_);
  if (!test) return std::nullopt;
  return test->passCount().value_or(0) + (test->block == loop_.latch ? 1 : 0);
}

}  // namespace spvopt
