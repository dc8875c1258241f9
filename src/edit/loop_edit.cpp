#include "edit/loop_edit.hpp"

#include <algorithm>

#include "edit/branch_folding.hpp"
#include "edit/builder.hpp"
#include "edit/cfg_edit.hpp"
#include "ir/constants.hpp"
#include "ir/types.hpp"

namespace spvopt {
namespace {

/// Whether some branch to the continue target is valid only as a continue. That from the end of the body is not.
bool hasContinues(const ControlFlow& flow, const Block& loop) {
  if (loop.continueTarget() == &loop) return false;
  const Blocks sources = flow.predecessors(loop.continueTarget());
  if (sources.size() != 1) return true;
  const Block* source = sources[0];
  for (const Block* target : source->successors()) {
    if (target != loop.continueTarget() && target != loop.merge()) return true;
  }
  return source != &loop && (flow.enclosingHeader(source) != &loop || source->merge());
}

}  // namespace

std::vector<Block*> exitingBlocks(const ControlFlow& flow, const Block* header) {
  std::vector<Block*> exiting;
  for (Block* source : flow.predecessors(header->merge())) {
    if (flow.contains(header, source)) exiting.push_back(source);
  }
  return exiting;
}

Block* insertDedicatedExit(Block* header, Blocks exiting) {
  header->setMerge(insertBlockBefore(header->merge(), exiting), header->continueTarget());
  return header->merge();
}

Block* insertPreheader(const ControlFlow& flow, Block* loop) {
  std::vector<Block*> entering;
  for (Block* source : flow.predecessors(loop)) {
    if (!flow.contains(loop, source)) entering.push_back(source);
  }
  Block* preheader = insertBlockBefore(loop, entering);
  if (Block* before = flow.headerMergingAt(loop)) before->setMerge(preheader, before->continueTarget());
  if (Block* outer = flow.enclosingLoop(loop); outer && outer->continueTarget() == loop) {
    outer->setMerge(outer->merge(), preheader);
  }
  return preheader;
}

// The merge block of one loop may be the header of the next. So the exiting blocks are found before any edit, and all
// preheaders are made before any exit.
std::vector<LoopBoundary> insertPreheadersAndExits(const ControlFlow& flow, Blocks loops) {
  std::vector<std::vector<Block*>> exiting;
  for (const Block* loop : loops) exiting.push_back(exitingBlocks(flow, loop));
  std::vector<LoopBoundary> boundaries;
  for (Block* loop : loops) boundaries.push_back({insertPreheader(flow, loop)->terminator()});
  for (std::size_t i = 0; i < loops.size(); ++i) {
    if (exiting[i].empty()) continue;
    boundaries[i].exit = insertDedicatedExit(loops[i], exiting[i])->terminator();
    boundaries[i].exit->setLocation(loops[i]->terminator()->location());
  }
  return boundaries;
}

void dropTripHints(Block* header) {
  constexpr std::uint32_t kKept = Literal(LoopControl::Unroll).word | Literal(LoopControl::DontUnroll).word;
  header->function()->module().rewrite(header, Op::Label, {Literal(header->control() & kKept)});
}

Instruction* addTripCounter(Block* header, Block* preheader, Block* latch) {
  Module& module = header->function()->module();
  Instruction* counter = addPhi(header, u32Type(module), {u32Constant(module, 0), preheader});
  Instruction* next = Builder(latch->terminator()).binary(Op::IAdd, counter, u32Constant(module, 1));
  module.appendOperands(counter, {next, latch});
  return counter;
}

bool canAbsorbContinueConstruct(const ControlFlow& flow, const Block* loop) {
  const Block* latch = flow.backEdgeBlock(loop);
  if (!latch || !flow.isReachable(latch)) return false;
  const Blocks sources = flow.predecessors(loop->continueTarget());
  return loop->continueTarget() == loop || std::all_of(sources.begin(), sources.end(), [&](const Block* source) {
           return source == loop || flow.enclosingBreakable(source) == loop;
         });
}

void absorbContinueConstruct(const ControlFlow& flow, Block* loop) {
  Block* continueTarget = loop->continueTarget();
  const bool needsScope = hasContinues(flow, *loop);
  Block* latch = splitEdge(flow.backEdgeBlock(loop), loop);
  loop->setMerge(loop->merge(), latch);
  Block* body = splitBlockBefore(loop->firstNonPhi());
  if (needsScope) openBreakScope(splitEdge(loop, body), body, continueTarget);
}

}  // namespace spvopt
