#include "ir/function.hpp"

#include <algorithm>
#include <utility>

#include "ir/module.hpp"

namespace spvopt {

bool Function::isEntryPointOnlyFor(std::initializer_list<ExecutionModel> stages) const {
  return !entryPoints_.empty() && std::ranges::all_of(entryPoints_, [&](const Instruction* entryPoint) {
    return std::ranges::count(stages, ExecutionModel{entryPoint->literal(0)}) > 0;
  });
}

Block* Function::addBlock(std::uint32_t inputId) {
  auto* block = static_cast<Block*>(module_->allocate(Op::Label, 0, inputId));
  block->function_ = this;
  block->number_ = blockNumberBound_++;
  blocks_.insert(block, nullptr);
  noteCfgChange();
  return block;
}

void Function::moveBlockToEnd(Block* block) {
  blocks_.remove(block);
  blocks_.insert(block, nullptr);
}

void Function::takeBlocksOf(Function& other) {
  for (Block* block : ListRange<Block>(std::exchange(other.blocks_, {}).first())) {
    block->function_ = this;
    block->number_ = blockNumberBound_++;
    blocks_.insert(block, nullptr);
  }
  instructionCount_ += std::exchange(other.instructionCount_, 0);
  other.noteCfgChange();
  noteCfgChange();
}

void Function::eraseBlock(Block* block, Block* replacement) {
  for (Instruction* instruction : block->allInstructions()) instruction->erase();
  blocks_.remove(block);
  if (replacement) {
    block->replaceWith(replacement);
  } else {
    block->erase();
  }
  noteCfgChange();
}

void Function::eraseWithBody() {
  for (Block* block : blocks()) eraseBlock(block);
  for (Instruction* parameter : parameters_) parameter->erase();
  controlFlow_.reset();
  erase();
}

}  // namespace spvopt
