#pragma once

#include "ir/side_table.hpp"

namespace spvopt {

/// Copies code into a function, and remaps each operand that has been copied or mapped. Other operands stay.
class Cloner {
 public:
  explicit Cloner(Function& destination) : destination_(destination), copies_(destination.module()) {}

  /// Makes `copy` stand for `original`. cloneBlocks() skips an instruction that is already mapped, and fills the copy
  /// of a mapped block instead of making a new one.
  void map(const Instruction* original, Instruction* copy) { copies_[original] = copy; }
  Instruction* operator[](Instruction* original) const { return copies_.get(original, original)->resolved(); }
  Block* operator[](Block* original) const { return (*this)[static_cast<Instruction*>(original)]->asBlock(); }

  /// Returns a copy that is not yet in a block. Any operands that need remapping must be mapped by now.
  Instruction* clone(const Instruction* original);
  /// Copies blocks with their debug instructions and merge declarations. They may refer to each other in any order.
  /// The phis of blocks outside them are not extended.
  void cloneBlocks(std::span<Block* const> blocks);
  void clear() { copies_.clear(); }

 private:
  void remapOperands(Instruction* copy) const;

  Function& destination_;
  InstructionMap<Instruction*> copies_;
  std::vector<Instruction*> unfinished_;
};

}  // namespace spvopt
