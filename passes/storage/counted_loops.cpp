#include "passes/storage/counted_loops.hpp"

#include <algorithm>

namespace spvopt {
namespace {

constexpr std::size_t kMaxLoops = 8;

}  // namespace

const ExitTest* countingTest(const Loop& loop) {
  for (const ExitTest& test : loop.exitTests) {
    if (test.counter.phi->type()->width() == 32 && test.passCount()) return &test;
  }
  return nullptr;
}

CountedNest::CountedNest(const ControlFlow& flow, AffineIndices& indices, Block* block, const Block* outermost,
                         std::span<Instruction* const> returns)
    : anchor_(block) {
  for (Block* header = flow.loopOf(block); header && header != outermost && loops_.size() < kMaxLoops;
       header = flow.enclosingLoop(header)) {
    const Loop& loop = indices.loop(header);
    const ExitTest* test = countingTest(loop);
    if (!test || flow.predecessors(header->merge()).size() != 1 || !flow.dominates(anchor_, loop.latch)) return;
    if (test->passCount() == 0 && !flow.dominates(anchor_, test->block)) return;
    if (std::ranges::any_of(returns, [&](const Instruction* exit) { return flow.contains(header, exit->block()); }))
      return;
    loops_.push_back(header);
    anchor_ = header;
  }
}

bool CountedNest::covers(Symbol symbol) const {
  return symbol.kind == Symbol::Iteration && std::ranges::count(loops_, symbol.value) > 0;
}

bool CountedNest::isCompleteAt(const ControlFlow& flow, const Instruction& later) const {
  const bool isInside = loops_.empty() ? later.block() == anchor_ : flow.contains(anchor_, later.block());
  return !isInside && flow.dominates(anchor_, later.block());
}

}  // namespace spvopt
