#pragma once

#include "ir/side_table.hpp"

namespace spvopt {

/// All uses of some global variables by the functions that can run, found in one sweep.
class GlobalUses {
 public:
  /// An operand that points into the variable.
  struct Use {
    Instruction* user;
    std::uint32_t operand;
  };
  struct InFunction {
    Function* function;
    /// In the order of the code.
    std::vector<Use> uses;
  };
  struct Variable {
    Instruction* instruction;
    std::vector<InFunction> functions;
    /// A user that depends on the pointer's storage class, such as a call or a phi; null if there is none.
    const Instruction* escape = nullptr;
    /// Its DebugGlobalVariable, or null.
    const Instruction* debugInfo = nullptr;
  };

  GlobalUses(const Module& module, std::span<Instruction* const> variables);

  std::span<const Variable> variables() const { return variables_; }
  /// The entry point whose invocations run `function` at most once, if no other runs it; or else null.
  const Function* soleRunner(const Function* function) const { return soleRunners_.get(function); }

 private:
  void sweep(Function& function);
  void noteUse(Function& function, Instruction* user, std::uint32_t operand);

  std::vector<Variable> variables_;
  InstructionMap<std::uint32_t> pointers_;  // To an index in variables_.
  InstructionMap<const Instruction*> lastCalls_;
  InstructionMap<const Function*> soleRunners_;
};

}  // namespace spvopt
