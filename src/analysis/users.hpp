#pragma once

#include "analysis/grouped.hpp"
#include "ir/side_table.hpp"

namespace spvopt {

/// A snapshot of who uses what within one function. Debug instructions are no users. Globals and blocks are not
/// indexed.
class UserIndex {
 public:
  explicit UserIndex(const Function& function);

  /// Once for each operand that names `value`, in the order of the function's blocks.
  std::span<Instruction* const> users(const Instruction* value) const { return users_[values_.numberOf(value)]; }

 private:
  InstructionSet values_;
  Grouped<Instruction*> users_;
};

}  // namespace spvopt
