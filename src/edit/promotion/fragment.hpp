#pragma once

#include "ir/module.hpp"

namespace spvopt {

using Values = std::span<Instruction* const>;

/// Code that is written aside, in a function of its own, so that it can be dropped without a trace or placed any number
/// of times. It may also name values of the function that it will be placed in. The module lists its function for as
/// long as it lives.
class Fragment {
 public:
  /// Its inputs stand for values that are only known when it is placed.
  Fragment(Module& module, std::span<Type* const> inputTypes);
  Fragment(const Fragment&) = delete;
  Fragment& operator=(const Fragment&) = delete;
  ~Fragment() { function_->eraseWithBody(); }

  Values inputs() const { return function_->parameters(); }
  /// The position that code is written before.
  Instruction* end() const { return end_; }
  bool isEmpty() const { return function_->entry()->front() == end_; }
  bool holds(const Instruction* value) const { return value->block() && value->block()->function() == function_; }

  /// Copies the code, with the location of `position`, for which the rules of edit/structured.hpp hold.
  void placeBefore(Instruction* position, Values arguments = {}) const;

 private:
  Function* function_;
  Instruction* end_;
};

}  // namespace spvopt
