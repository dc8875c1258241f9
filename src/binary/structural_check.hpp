#pragma once

#include "ir/side_table.hpp"

namespace spvopt {

/// The rules on which ids an instruction may name, checked as the reader goes. They keep passes safe on input that is
/// not valid: no cycles but through phis and pointer types, and no reach into another function. The reader makes
/// instructions in the order of the input, so their indices tell what comes first.
class StructuralCheck {
 public:
  explicit StructuralCheck(const Module& module) : forwardPointers_(module), strayOperations_(module) {}

  /// For an instruction outside the functions.
  void checkGlobal(const Instruction& instruction, Section section);
  /// `end` is the first index after the function.
  void enterFunction(const Function& function, std::uint32_t end);
  /// Once its parameters are known.
  void leaveFunction() const;
  /// For an instruction of that function, before it is put at the end of `block`.
  void checkLocal(const Instruction& instruction, const Block& block) const;
  /// Checks that `value` is a block that may be branched to.
  Block* checkTarget(Instruction* value) const;

 private:
  bool isInFunction(const Instruction& value) const {
    return value.index() > function_->index() && value.index() < end_;
  }
  void checkNotStray(const Instruction& value) const;
  void checkValueUse(const Instruction& user, const Instruction& value) const;
  void checkPhi(const Instruction& phi, const Block& block) const;

  InstructionSet forwardPointers_;
  InstructionSet strayOperations_;
  const Function* function_ = nullptr;
  std::uint32_t end_ = 0;
};

}  // namespace spvopt
