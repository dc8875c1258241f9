#pragma once

#include "analysis/grouped.hpp"
#include "ir/side_table.hpp"

namespace spvopt {

/// A snapshot of the def-use chains of one function. It omits debug instructions as users, and globals and blocks as
/// values.
class UserIndex {
 public:
  explicit UserIndex(const Function& function);

  /// Lists a user once for each of its operands that is `value`, in the order of the function's blocks.
  std::span<Instruction* const> users(const Instruction* value) const { return users_[values_.numberOf(value)]; }

 private:
  InstructionSet values_;
  Grouped<Instruction*> users_;
};

}  // namespace spvopt
