#include "ir/block.hpp"

#include "ir/function.hpp"

namespace spvopt {

Instruction* Block::firstNonPhi() const {
  Instruction* at = front();
  while (at && at->is(Op::Phi)) at = at->next();
  return at;
}

Instruction* Block::firstOperation() const {
  Instruction* at = firstNonPhi();
  while (at && at->isVariable()) at = at->next();
  return at;
}

void Block::insert(Instruction* instruction, Instruction* position) {
  if (instruction == position) return;
  instruction->unlink();
  list_.insert(instruction, position);
  instruction->block_ = this;
  ++function_->instructionCount_;
  if (instruction->isTerminator()) function_->noteCfgChange();
}

void Block::prepend(Instruction* instruction) { insert(instruction, list_.first()); }

void Block::setMerge(Block* merge, Block* continueTarget) {
  merge_ = merge;
  continueTarget_ = continueTarget ? Operand(continueTarget) : Operand();
  function_->noteCfgChange();
}

void Block::clearMerge() {
  merge_ = continueTarget_ = Operand();
  truncateOperands(0);
  function_->noteCfgChange();
}

}  // namespace spvopt
