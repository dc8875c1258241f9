#include "edit/cloner.hpp"

namespace spvopt {

void Cloner::remapOperands(Instruction* copy) const {
  const Operands operands = copy->operands();
  for (std::size_t i = 0; i < operands.size(); ++i) {
    if (operands[i].isLiteral()) continue;
    if (Instruction* const* mapped = copies_.find(operands[i].value())) copy->setOperand(i, *mapped);
  }
}

Instruction* Cloner::clone(const Instruction* original) {
  Instruction* copy = destination_.module().clone(*original);
  remapOperands(copy);
  map(original, copy);
  return copy;
}

void Cloner::cloneBlocks(std::span<Block* const> blocks) {
  Module& module = destination_.module();
  for (const Block* block : blocks) {
    if (!copies_.contains(block)) map(block, destination_.addBlock());
  }
  unfinished_.clear();
  for (Block* block : blocks) {
    Block* target = (*this)[block];
    for (const Instruction* original : block->allInstructions()) {
      if (copies_.contains(original)) continue;
      Instruction* copy = module.clone(*original);
      map(original, copy);
      target->append(copy);
      unfinished_.push_back(copy);
    }
    if (!block->merge()) continue;
    target->setMerge((*this)[block->merge()], block->isLoopHeader() ? (*this)[block->continueTarget()] : nullptr);
    module.rewrite(target, Op::Label, block->operands());
  }
  for (Instruction* copy : unfinished_) remapOperands(copy);
}

}  // namespace spvopt
