#pragma once

#include "analysis/affine.hpp"
#include "edit/builder.hpp"
#include "edit/rematerialization.hpp"

namespace spvopt {

/// Turns index forms back into code, as the expander of a scalar evolution does. All results are unsigned. It emits
/// the same code as often as it is asked to, and leaves the merging to --simplify.
class FormEmitter {
 public:
  /// `indices` may describe the function as it was before its edits began.
  FormEmitter(Function& function, AffineIndices& indices)
      : function_(function), indices_(indices), copies_(function.module()), counters_(function.module()) {}

  /// Carries out `plan` before `position`. From then on, the copies stand for the values that it wanted.
  void rematerialize(Instruction* position, const Rematerialization& plan);
  void forgetCopies() { copies_.clear(); }
  Instruction* valueOf(Instruction* original) const { return copies_.get(original, original)->resolved(); }
  /// Returns the instruction behind a value or an iteration. For the latter, it may give the loop a counter.
  Instruction* valueOf(const Symbol& symbol) {
    return symbol.kind == Symbol::Iteration ? counterOf(symbol.value->asBlock()) : valueOf(symbol.value);
  }

  Instruction* emit(Builder& builder, const IndexForm& form);
  /// For an id, this may add a built-in variable to the entry point.
  Instruction* emit(Builder& builder, const Symbol& symbol);

 private:
  Instruction* counterOf(Block* loop);
  Instruction* builtInVariable(BuiltIn builtIn);

  Function& function_;
  AffineIndices& indices_;
  InstructionMap<Instruction*> copies_;
  InstructionMap<Instruction*> counters_;
};

/// Adds up unsigned products without emitting the trivial ones.
class Sum {
 public:
  explicit Sum(Builder& builder) : builder_(builder) {}

  /// Adds `value * factor`, modulo 2^32. A null `value` is 1.
  void add(Instruction* value, std::int64_t factor = 1);
  Instruction* total() const;

 private:
  Builder& builder_;
  Instruction* sum_ = nullptr;
};

/// Casts a 32-bit integer, unless it has that signedness.
Instruction* withSignedness(Builder& builder, Instruction* value, bool isSigned);

}  // namespace spvopt
