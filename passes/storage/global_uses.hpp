#pragma once

#include "ir/side_table.hpp"

namespace spvopt {

/// Collects all uses of the given global variables by the functions that can run, in one scan of the module.
class GlobalUses {
 public:
  /// An operand that points into the variable.
  struct Use {
    Instruction* user;
    std::uint32_t operand;
  };
  struct InFunction {
    Function* function;
    /// The uses are in the order of the code.
    std::vector<Use> uses;
  };
  struct Variable {
    Instruction* instruction;
    std::vector<InFunction> functions;
    /// Some user that depends on the pointer's storage class, such as a call or a phi, or null if there is none.
    const Instruction* escape = nullptr;
    /// The variable's DebugGlobalVariable, or null.
    const Instruction* debugInfo = nullptr;
  };

  GlobalUses(const Module& module, std::span<Instruction* const> variables);

  std::span<const Variable> variables() const { return variables_; }
  /// Returns the only entry point that runs `function`, provided that an invocation runs it at most once, or null.
  const Function* soleEntryPoint(const Function* function) const { return soleEntryPoints_.get(function); }

 private:
  void scanFunction(Function& function);
  void noteUses(Function& function, Instruction* user);
  void noteUse(Function& function, Instruction* user, std::uint32_t operand);

  std::vector<Variable> variables_;
  InstructionMap<std::uint32_t> pointers_;  // Maps each pointer to the index of its variable in variables_.
  InstructionMap<const Instruction*> lastCalls_;
  InstructionMap<const Function*> soleEntryPoints_;
};

}  // namespace spvopt
