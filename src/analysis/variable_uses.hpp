#pragma once

#include "ir/side_table.hpp"

namespace spvopt {

/// A snapshot of how code uses each variable, of any storage class. Debug instructions are no uses.
class VariableUses {
 public:
  struct Use {
    /// By OpLoad, OpStore and OpCopyMemory, through any access chains.
    std::uint32_t reads = 0;
    std::uint32_t writes = 0;
    /// Something else takes its address: a call, a phi, an atomic, an instruction that is not modelled.
    /// If not, the counts are complete and rootOf() finds the variable from each pointer into it.
    bool escapes = false;
  };

  explicit VariableUses(const Function& function);
  /// Of all functions. A variable that is linked, or that a global names, escapes.
  explicit VariableUses(const Module& module);

  Use operator[](const Instruction* variable) const { return uses_.get(variable); }

 private:
  void addFunction(const Function& function);
  void addInstruction(const Instruction& instruction);
  void escapeOperands(const Instruction& user, std::size_t from);

  InstructionMap<Use> uses_;
};

}  // namespace spvopt
