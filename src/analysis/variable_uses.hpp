#pragma once

#include "ir/side_table.hpp"

namespace spvopt {

/// A snapshot of the reads, writes and escapes of each variable, of any storage class. Debug instructions are ignored.
class VariableUses {
 public:
  struct Use {
    /// These count OpLoad, OpStore and OpCopyMemory, through any access chains.
    std::uint32_t reads = 0;
    std::uint32_t writes = 0;
    /// Whether anything else takes the variable's address, such as a call, a phi, an atomic or an unknown instruction.
    /// If nothing does, the counts are complete, and rootOf() finds the variable from each pointer into it.
    bool escapes = false;
  };

  explicit VariableUses(const Function& function);
  /// Counts over all functions. A variable also escapes if it has linkage or if another global refers to it.
  explicit VariableUses(const Module& module);

  Use operator[](const Instruction* variable) const { return uses_.get(variable); }

 private:
  void addFunction(const Function& function);
  void addInstruction(const Instruction& instruction);
  void escapeOperands(const Instruction& user, std::size_t from);

  InstructionMap<Use> uses_;
};

}  // namespace spvopt
