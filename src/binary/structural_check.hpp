#pragma once

#include "ir/side_table.hpp"

namespace spvopt {

/// Checks which ids each instruction refers to, while the reader runs. This keeps passes safe on invalid input: cycles
/// go only through phis and pointer types, and nothing refers into another function. The reader creates instructions in
/// input order, so their indices tell which comes first.
class StructuralCheck {
 public:
  explicit StructuralCheck(const Module& module) : forwardPointers_(module), strayOperations_(module) {}

  void checkGlobal(const Instruction& instruction, Section section);
  /// `end` is the first index after the function.
  void enterFunction(const Function& function, std::uint32_t end);
  /// Call this once the function's parameters are known.
  void leaveFunction() const;
  /// Checks an instruction of the current function, before it is appended to `block`.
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
