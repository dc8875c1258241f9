#include "edit/strip_mine.hpp"

#include "edit/builder.hpp"
#include "edit/cfg_edit.hpp"
#include "edit/loop_edit.hpp"
#include "ir/constants.hpp"
#include "ir/types.hpp"

namespace spvopt {
namespace {

/// Moves all but the phis of a loop header to a new block, and returns that.
Block* openHeader(Block* header) {
  Block* body = splitBlockBefore(header->firstNonPhi());
  bool needsMerge = body->terminator()->is(Op::BranchConditional);
  for (const Block* target : body->successors()) {
    needsMerge = needsMerge && target != header->merge() && target != header->continueTarget() && target != header;
  }
  if (needsMerge) {
    Block* nowhere = header->function()->addBlock();
    Builder::atEnd(nowhere).emit(Op::Unreachable, nullptr, {});
    body->setMerge(nowhere);
  }
  return body;
}

/// Lets each phi of the inner loop go on where the strip before it ended.
void carryPhis(Block* header, const StripMined& strips, Block* preheader) {
  for (Instruction* phi : header->phis()) {
    const std::size_t entry = phi->operand(1) == strips.stripStart ? 0 : 2;
    Instruction* carried =
        addPhi(strips.outerHeader, phi->type(), {phi->operand(entry), preheader, phi, strips.outerLatch});
    carried->shareAnnotations(*phi);
    phi->setOperand(entry, carried);
  }
}

}  // namespace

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

StripMined stripMine(Block* header, Block* preheader, Block* latch, std::span<Block* const> exits,
                     std::uint32_t trips) {
  Function& function = *header->function();
  Module& module = function.module();
  const LocationId location = header->terminator()->location();
  Block* merge = header->merge();
  Block* stripEnd = insertDedicatedExit(header, exits);
  Block* body = openHeader(header);
  dropTripHints(header);

  StripMined strips{};
  strips.outerHeader = splitEdge(preheader, header);
  strips.stripStart = splitEdge(strips.outerHeader, header);
  strips.outerLatch = function.addBlock();
  Builder::atEnd(strips.outerLatch, location).branch(strips.outerHeader);
  strips.outerHeader->setMerge(merge, strips.outerLatch);
  carryPhis(header, strips, preheader);

  strips.counter = addTripCounter(header, strips.stripStart, latch == header ? body : latch);
  Instruction* isInStrip =
      Builder(header->terminator()).compare(Op::ULessThan, strips.counter, u32Constant(module, trips));
  module.rewrite(header->terminator(), Op::BranchConditional, {isInStrip, body, stripEnd});
  for (Instruction* phi : stripEnd->phis()) module.appendOperands(phi, {undefValue(module, phi->type()), header});

  std::vector<Operand> incoming{boolConstant(module, true), header};
  for (Block* exit : exits)
    incoming.insert(incoming.end(), {boolConstant(module, false), exit == header ? body : exit});
  Instruction* hasMore = addPhi(stripEnd, boolType(module), incoming);
  module.rewrite(stripEnd->terminator(), Op::BranchConditional, {hasMore, strips.outerLatch, merge});
  return strips;
}

}  // namespace spvopt
