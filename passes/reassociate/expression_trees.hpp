#pragma once

#include "ir/inplace_vector.hpp"
#include "ir/side_table.hpp"

namespace spvopt::reassociation {

/// A sum is made of additions, subtractions, negations, and products and left shifts by constants. A product is made of
/// multiplications. A multiplication by a constant can be part of either.
enum class TreeKind : std::uint8_t { Sum, Product };

/// A subtree of this many nodes becomes a tree of its own. That bounds the searches among the terms.
constexpr std::uint32_t kMaxSubtreeSize = 16;
constexpr std::size_t kMaxTreeSize = std::size_t{2} * kMaxSubtreeSize;

/// A leaf of a tree. In a product, its coefficient is 1.
struct Term {
  Instruction* value;
  std::uint64_t coefficient;
  /// The index in Tree::nodes of the last node that has `value` as an operand.
  std::size_t user;
};

/// The integer operations that only serve to compute one of them, the root. All stand in one block and have one type.
struct Tree {
  /// These are in the order of the code, so the root is last.
  InplaceVector<Instruction*, kMaxTreeSize> nodes;
  /// In a sum, each value occurs once and has a coefficient that is not zero.
  std::vector<Term> terms;
  /// The sum or the product of all constants.
  std::uint64_t constant = 0;
  /// Whether the terms of some value added up to nothing.
  bool hasCancelled = false;

  Instruction* root() const { return nodes.back(); }
};

/// Whether `value` can be a node. One with a decoration cannot, so RelaxedPrecision, NonUniform and the promises not to
/// wrap stay with the operations that they were made for. Nor can one that mixes signed and unsigned operands.
bool isNode(const Instruction& value, TreeKind kind);

/// A partition of the nodes of one function into trees of bounded size.
class ExpressionTrees {
 public:
  ExpressionTrees(const Function& function, TreeKind kind);

  /// Each root comes after those that dominate it.
  std::span<Instruction* const> roots() const { return roots_; }
  bool hasInteriorNodes() const { return hasInteriorNodes_; }
  /// Reads the operands as they are now, so the roots before this one may have been replaced.
  Tree flatten(Instruction* root) const;
  /// Whether just one operand in the function referred to the integer operation `value` when the trees were found.
  bool hasOneUse(const Instruction* value) const { return states_.get(value).uses == 1; }
  /// Returns the place of an integer operation among all instructions, in the order of the code.
  std::uint32_t position(const Instruction* value) const { return states_.get(value).position; }

 private:
  struct State {
    const Instruction* lastUser = nullptr;
    std::uint32_t uses = 0;
    std::uint32_t position = 0;
    std::uint32_t subtreeSize = 1;
    bool isInterior = false;
  };

  void addOperands(Tree& tree, std::size_t node, std::span<std::uint64_t> scales) const;

  TreeKind kind_;
  InstructionMap<State> states_;
  std::vector<Instruction*> roots_;
  bool hasInteriorNodes_ = false;
};

/// Which integer operations of a function have another as an operand. Only those can be regrouped.
struct Nesting {
  bool ofArithmetic = false;
  bool ofProducts = false;
};
Nesting findNesting(const Function& function);

}  // namespace spvopt::reassociation
