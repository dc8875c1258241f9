#pragma once

#include "passes/reassociate/expression_trees.hpp"

namespace spvopt::reassociation {

/// A plan to compute a sum anew: with one constant, each value once, and one multiplication for each common factor.
class RegroupedSum {
 public:
  /// Returns nullopt if the plan would save no instruction.
  static std::optional<RegroupedSum> ifShorter(const Tree& tree, const ExpressionTrees& trees);

  /// The instructions that emit() saves.
  int saving() const;
  /// Returns the value of the sum. Each step stands where the tree used its operands, so none of them lives longer.
  Instruction* emit() const;

 private:
  struct Addend {
    Instruction* value;
    bool isNegative;
    /// The index of the node before which it can be added.
    std::size_t place;
  };
  /// (addends) * multiplier, where the multiplier is `factor` if that is set, and else `scale`.
  struct Group {
    std::vector<Addend> addends;
    Instruction* factor = nullptr;
    std::uint64_t scale = 1;
  };

  RegroupedSum(const Tree& tree, const ExpressionTrees& trees);

  bool addToCommonFactor(const Term& term, bool isNegative, std::span<const Term> products);
  Addend emitSum(std::vector<Addend> addends) const;

  const Tree& tree_;
  std::vector<Group> groups_;
  int absorbedProducts_ = 0;
};

/// Returns the value of a product with its constants merged, or null if that would not be shorter.
Instruction* emitShorterProduct(const Tree& tree);

/// Emits `value + offset` before `position`, unless the offset is zero.
Instruction* emitOffset(Instruction* position, Instruction* value, std::uint64_t offset);

}  // namespace spvopt::reassociation
