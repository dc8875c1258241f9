#pragma once

#include "analysis/fast_math.hpp"

namespace spvopt {

/// Evaluates and simplifies single instructions. Make one for a pass over a function, not one for each instruction.
class Folder {
 public:
  /// Floats stay exact, except where `fastMath` allows otherwise.
  explicit Folder(Module& module, const FastMath& fastMath = {});

  /// The constant that `op` gives for `operands`, which are laid out as in an instruction, or null. It works whenever
  /// the operands that are constants decide the result. `origin`, if not null, lends its decorations.
  Instruction* evaluate(Op op, Type* type, Operands operands, const Instruction* origin);

  /// Tries every rule on an instruction in a block that is no phi and no terminator. Returns null if none applies,
  /// the instruction itself if it was rewritten in place, or else the value that should replace it. No instruction is
  /// added to the block, and none is erased.
  Instruction* simplify(Instruction* instruction);

  /// False if an entry point asks for flushed subnormals or for rounding toward zero, which the host does not model.
  /// Also false if an output is Invariant: whether a rule applies depends on the code around an expression, and even an
  /// exact one changes what a driver fuses.
  bool mayRewriteFloats() const { return mayRewriteFloats_; }
  const FastMath& fastMath() const { return fastMath_; }

 private:
  Instruction* applyExactRule(Instruction* instruction);
  Instruction* applyFastMathRule(Instruction* instruction);

  Module& module_;
  FastMath fastMath_;
  bool mayRewriteFloats_;
};

}  // namespace spvopt
