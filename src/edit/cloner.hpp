#pragma once

#include "ir/side_table.hpp"

namespace spvopt {

/// Copies code into a function. What a copy names is its original's copy if there is one, and else the original.
class Cloner {
 public:
  explicit Cloner(Function& destination) : destination_(destination), copies_(destination.module()) {}

  /// Lets `copy` stand for `original`. cloneBlocks() does not copy an instruction that has one, and fills a block
  /// that has one instead of making a new block.
  void map(const Instruction* original, Instruction* copy) { copies_[original] = copy; }
  Instruction* operator[](Instruction* original) const { return copies_.get(original, original)->resolved(); }
  Block* operator[](Block* original) const { return (*this)[static_cast<Instruction*>(original)]->asBlock(); }

  /// A copy that stands nowhere yet, of an instruction whose operands are already dealt with.
  Instruction* clone(const Instruction* original);
  /// Copies blocks with their debug instructions and merge declarations. They may refer to each other in any order.
  /// The phis of blocks outside them are not extended.
  void cloneBlocks(std::span<Block* const> blocks);
  /// Forgets all copies.
  void clear() { copies_.clear(); }

 private:
  void remapOperands(Instruction* copy) const;

  Function& destination_;
  InstructionMap<Instruction*> copies_;
  std::vector<Instruction*> unfinished_;
};

}  // namespace spvopt
