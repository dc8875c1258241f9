#include "edit/structured.hpp"

#include "edit/builder.hpp"
#include "edit/cfg_edit.hpp"

namespace spvopt {
namespace {

/// Splits the block before `position`. Returns the block that then follows it, which is fit to be a merge block.
Block* splitForMerge(Instruction* position) {
  Block* head = position->block();
  Block* tail = splitBlockBefore(position);
  return head->continueTarget() == tail ? splitEdge(head, tail) : tail;
}

/// Returns the header of a new selection with an empty body for the true side.
Block* insertSelection(Instruction* position, Instruction* condition) {
  Block* header = position->block();
  Block* merge = splitForMerge(position);
  if (header->isLoopHeader()) header = splitEdge(header, merge);
  Block* body = header->function()->addBlock();
  header->function()->module().rewrite(header->terminator(), Op::BranchConditional, {condition, body, merge});
  header->setMerge(merge);
  Builder::atEnd(body, position->location()).branch(merge);
  return header;
}

Instruction* thenBodyOf(const Block* header) { return header->terminator()->blockOperand(1)->terminator(); }

}  // namespace

Instruction* insertIf(Instruction* position, Instruction* condition) {
  return thenBodyOf(insertSelection(position, condition));
}

InsertedIfElse insertIfElse(Instruction* position, Instruction* condition) {
  Block* header = insertSelection(position, condition);
  return {thenBodyOf(header), splitEdge(header, header->merge())->terminator()};
}

InsertedLoop insertLoop(Instruction* position, Instruction* first, Instruction* end, Instruction* step) {
  Block* before = position->block();
  Function& function = *before->function();
  Block* merge = splitForMerge(position);
  Block* header = function.addBlock();
  Block* body = function.addBlock();
  Block* latch = function.addBlock();
  retargetEdges(before, merge, header);

  Builder inHeader = Builder::atEnd(header, position->location());
  Instruction* counter = inHeader.emit(Op::Phi, first->type(), {first, before});
  inHeader.branchIf(inHeader.compare(Op::ULessThan, counter, end), body, merge);
  header->setMerge(merge, latch);

  Builder inLatch = Builder::atEnd(latch, position->location());
  function.module().appendOperands(counter, {inLatch.binary(Op::IAdd, counter, step), latch});
  inLatch.branch(header);
  return {counter, Builder::atEnd(body, position->location()).branch(latch)};
}

}  // namespace spvopt
