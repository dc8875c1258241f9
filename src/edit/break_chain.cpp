#include "edit/break_chain.hpp"

#include <deque>

#include "edit/builder.hpp"
#include "edit/cfg_edit.hpp"
#include "edit/loop_edit.hpp"
#include "ir/constants.hpp"
#include "ir/types.hpp"

namespace spvopt {
namespace {

/// A loop or a switch. The one without a header stands for all the blocks.
struct Breakable {
  Block* header = nullptr;
  Breakable* parent = nullptr;
  /// The innermost loop, which may be this one.
  Breakable* loop = nullptr;
  /// The blocks that branch to its merge block, and the jumps that leave it next.
  std::vector<Block*> exiting;
  std::vector<Jump> jumps;

  /// One break leaves the innermost loop, with any switches in it, or else the innermost switch.
  void add(Jump jump) { (loop ? loop : this)->jumps.push_back(std::move(jump)); }
};

std::deque<Breakable> findBreakables(const Module& module, Blocks blocks, std::span<const Jump> jumps) {
  std::deque<Breakable> breakables(1);
  InstructionMap<Breakable*> mergingAt(module);
  Breakable* innermost = &breakables[0];
  auto jump = jumps.begin();
  for (Block* block : blocks) {
    if (const Breakable* ended = mergingAt.get(block)) innermost = ended->parent;
    if (block->isLoopHeader() || (block->merge() && block->terminator()->is(Op::Switch))) {
      innermost = mergingAt[block->merge()] = &breakables.emplace_back(Breakable{block, innermost, innermost->loop});
      if (block->isLoopHeader()) innermost->loop = innermost;
    }
    for (const Block* target : block->successors()) {
      Breakable* left = mergingAt.get(target);
      // The merge block of a loop that has ended may be the header of the next, whose back edge is no break.
      if (!left || (innermost->loop && innermost->loop->header == target)) continue;
      if (left->exiting.empty() || left->exiting.back() != block) left->exiting.push_back(block);
    }
    if (jump != jumps.end() && jump->block == block) innermost->add(*jump++);
  }
  return breakables;
}

/// Returns phis in `target` of what the jumps carry. They are undefined on the edges from `others`.
std::vector<Instruction*> joinCarried(Module& module, Block* target, std::span<const Jump> jumps, Blocks others) {
  std::vector<Instruction*> phis;
  for (std::size_t i = 0; !jumps.empty() && i < jumps[0].carried.size(); ++i) {
    Instruction* phi = phis.emplace_back(addPhi(target, jumps[0].carried[i]->type()));
    for (const auto& [block, carried] : jumps) module.appendOperands(phi, {carried[i], block});
    for (Block* block : others) module.appendOperands(phi, {undefValue(module, phi->type()), block});
  }
  return phis;
}

/// Gives a construct a new merge block that tests whether a jump left it, and returns the jump that goes on from there.
Jump breakThrough(Module& module, Breakable& construct, Block* exit) {
  Block* merge = construct.header->merge();
  Block* test = insertDedicatedExit(construct.header, construct.exiting);
  for (Jump& jump : construct.jumps) {
    // A phi tells two edges apart only if they come from different blocks.
    bool alsoBreaks = false;
    for (const Block* target : jump.block->successors()) alsoBreaks |= target == test;
    if (alsoBreaks) jump.block = splitEdge(jump.block, exit);
    retargetEdges(jump.block, exit, test);
    for (Instruction* phi : test->phis()) module.appendOperands(phi, {undefValue(module, phi->type()), jump.block});
  }
  Jump onward{test, joinCarried(module, test, construct.jumps, construct.exiting)};
  Instruction* hasJumped = addPhi(test, boolType(module));
  for (const Jump& jump : construct.jumps) module.appendOperands(hasJumped, {boolConstant(module, true), jump.block});
  for (Block* block : construct.exiting) module.appendOperands(hasJumped, {boolConstant(module, false), block});
  module.rewrite(test->terminator(), Op::BranchConditional, {hasJumped, exit, merge});
  test->setMerge(merge);
  return onward;
}

}  // namespace

std::vector<Instruction*> turnJumpsIntoBreaks(Blocks blocks, Block* exit, std::span<const Jump> jumps) {
  Module& module = exit->function()->module();
  std::deque<Breakable> breakables = findBreakables(module, blocks, jumps);
  for (auto construct = breakables.rbegin(); construct->header; ++construct) {
    if (!construct->jumps.empty()) construct->parent->add(breakThrough(module, *construct, exit));
  }
  return joinCarried(module, exit, breakables[0].jumps, {});
}

}  // namespace spvopt
