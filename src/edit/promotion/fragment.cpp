#include "edit/promotion/fragment.hpp"

#include "edit/builder.hpp"
#include "edit/cfg_edit.hpp"
#include "edit/cloner.hpp"

namespace spvopt {

Fragment::Fragment(Module& module, std::span<Type* const> inputTypes)
    : function_(module.allocate(Op::Function, 0, 0)->asFunction()),
      end_(Builder::atEnd(function_->addBlock()).emit(Op::Return, nullptr, {})) {
  for (Type* type : inputTypes) function_->parameters().push_back(module.create(Op::FunctionParameter, type, {}));
}

void Fragment::placeBefore(Instruction* position, Values arguments) const {
  Block* head = position->block();
  Cloner cloner(*head->function());
  for (std::size_t i = 0; i < inputs().size(); ++i) cloner.map(inputs()[i], arguments[i]);

  if (end_->block() == function_->entry()) {
    for (const Instruction* original : function_->entry()->instructions()) {
      if (original == end_) break;
      Instruction* copy = cloner.clone(original);
      copy->setLocation(position->location());
      copy->moveBefore(position);
    }
    return;
  }

  std::vector<Block*> blocks;
  for (Block* block : function_->blocks()) blocks.push_back(block);
  Block* tail = splitBlockBefore(position);
  cloner.cloneBlocks(blocks);
  retargetEdges(head, tail, cloner[function_->entry()]);
  cloner[end_]->erase();
  Builder::atEnd(cloner[end_->block()]).branch(tail);
  for (Block* block : blocks) {
    for (Instruction* copy : cloner[block]->instructions()) copy->setLocation(position->location());
  }
}

}  // namespace spvopt
