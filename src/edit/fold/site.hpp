#pragma once

#include <functional>

#include "edit/fold/fold.hpp"
#include "edit/fold/real.hpp"

namespace spvopt::fold {

/// The instruction that the rules are looking at, and the only ways in which they may change it.
///
/// A rule either names a value that exists already or rewrites the instruction in place, so the code never grows.
/// Each rewrite uses operands that were defined earlier, or a simpler operation, so the rules come to an end.
class Site {
 public:
  Site(Module& module, Folder& folder, Instruction* instruction) : module_(module), folder_(folder), at_(instruction) {}

  Module& module() const { return module_; }
  Folder& folder() const { return folder_; }
  Instruction* operator->() const { return at_; }
  Instruction* instruction() const { return at_; }

  /// Whether a rule may use the operands of `value` in its place. It may not if that would lose a decoration, or
  /// would do work of full precision in an instruction of relaxed precision.
  bool seesThrough(const Instruction* value) const {
    // Unreachable code may refer to itself.
    return value != at_ && ((!value->isDecorated() && !at_->isDecorated()) || seesThroughDecorations(value));
  }
  template <class... Ops>
  bool sees(const Instruction* value, Ops... ops) const {
    return value->is(ops...) && seesThrough(value);
  }

  /// Returns a float scalar or vector like the result, with the lanes that `laneOf` gives. Returns null if one of them
  /// is not a normal number or zero, also at the 16 bits that RelaxedPrecision may leave.
  Instruction* floatConstant(const std::function<Real(std::uint32_t)>& laneOf) const;

  // Each of these returns what a rule should return: null if nothing came of it.

  /// The result is `value`, which may differ in signedness.
  Instruction* forward(Instruction* value) const;
  /// The result has `bits` in every lane.
  Instruction* constant(std::uint64_t bits) const;
  /// The result is that of another operation, unless that would mix signed and unsigned operands.
  Instruction* become(Op op, Operands operands) const;

 private:
  bool seesThroughDecorations(const Instruction* value) const;

  Module& module_;
  Folder& folder_;
  Instruction* at_;
};

/// The operands of a binary instruction.
struct Pair {
  Instruction* left;
  Instruction* right;

  explicit Pair(const Instruction* binary) : left(binary->operand(0)), right(binary->operand(1)) {}
  Pair(Instruction* first, Instruction* second) : left(first), right(second) {}
  Pair swapped() const { return {right, left}; }
  /// For an operation that commutes: with a constant on the right.
  Pair constantLast() const;
  /// The operand beside `one`, or null if `one` is neither.
  Instruction* beside(const Instruction* one) const { return left == one ? right : right == one ? left : nullptr; }
};

/// Whether its decorations, `apartFrom` aside, are all ones that the rules know how to keep.
bool hasPlainDecorations(const Instruction& instruction, std::optional<Decoration> apartFrom = std::nullopt);
/// Whether two integer types, or vectors of them, differ at most in signedness.
bool haveSameIntegerShape(Type* a, Type* b);

// The families of rules.
Instruction* foldIntegerArithmetic(const Site& site);
Instruction* foldBitwise(const Site& site);
Instruction* foldShift(const Site& site);
Instruction* foldComparison(const Site& site);
Instruction* foldLogical(const Site& site);
Instruction* foldSelect(const Site& site);
Instruction* foldIntoSelect(const Site& site);
Instruction* foldFloatArithmetic(const Site& site);
Instruction* foldFastMath(const Site& site);
Instruction* foldGlsl(const Site& site);
Instruction* foldConversion(const Site& site);
Instruction* foldExtract(const Site& site);
Instruction* foldAggregate(const Site& site);
Instruction* foldVector(const Site& site);
Instruction* foldAccessChain(const Site& site);
Instruction* foldImage(const Site& site);

}  // namespace spvopt::fold
