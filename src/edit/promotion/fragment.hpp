#pragma once

#include "ir/module.hpp"

namespace spvopt {

using Values = std::span<Instruction* const>;

/// A code template in a scratch function of its own, which can be dropped without a trace or placed any number of
/// times. It may also use values of the function that it will be placed in. While a Fragment lives, its scratch
/// function is among the module's functions.
class Fragment {
 public:
  /// The inputs are placeholders for the arguments of placeBefore().
  Fragment(Module& module, std::span<Type* const> inputTypes);
  Fragment(const Fragment&) = delete;
  Fragment& operator=(const Fragment&) = delete;
  ~Fragment() { function_->eraseWithBody(); }

  Values inputs() const { return function_->parameters(); }
  /// New code for the fragment is inserted before this instruction.
  Instruction* end() const { return end_; }
  bool isEmpty() const { return function_->entry()->front() == end_; }
  bool holds(const Instruction* value) const { return value->block() && value->block()->function() == function_; }

  /// Inserts a copy of the code, with the location of `position`. The rules of edit/structured.hpp apply.
  void placeBefore(Instruction* position, Values arguments = {}) const;

 private:
  Function* function_;
  Instruction* end_;
};

}  // namespace spvopt
