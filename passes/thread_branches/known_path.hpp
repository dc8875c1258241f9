#pragma once

#include "edit/builder.hpp"
#include "edit/fold/fold.hpp"
#include "edit/ssa_repair.hpp"

namespace spvopt {

/// The way that control is bound to take after one edge, through blocks without effects whose branches the values of
/// that edge decide.
class KnownPath {
 public:
  KnownPath(Block* source, Block* first) : blocks_{source, first} {}

  Block* source() const { return blocks_[0]; }
  Block* first() const { return blocks_[1]; }
  /// Where it has got to. The blocks between the source and this one are skipped.
  Block* end() const { return blocks_.back(); }
  /// Whether it has passed a branch that could go several ways.
  bool skipsChoice() const { return skipsChoice_; }

  /// Takes a phi of the first block to be `constant`, whatever the edge brings.
  void assume(const Instruction* phi, Instruction* constant) { assumed_ = {phi, constant}; }
  /// Skips one more block, if it is small and its successor is known.
  bool advance(Folder& folder);

  /// Emits what the skipped blocks would have computed, and gives the phis of end() their values for an edge from the
  /// builder's block. The branch is the caller's to make.
  void emit(Builder& builder, std::vector<Redefinition>& redefinitions) const;

 private:
  using Binding = std::pair<const Instruction*, Instruction*>;

  static Instruction* lookUp(const std::vector<Binding>& bindings, Instruction* value);
  Instruction* evaluate(Folder& folder, const Instruction& instruction) const;

  /// It keeps a path's cost constant.
  static constexpr std::size_t kMostBlocks = 33;

  InplaceVector<Block*, kMostBlocks> blocks_;
  std::vector<Binding> constants_;
  Binding assumed_;
  int copies_ = 0;
  bool skipsChoice_ = false;
};

}  // namespace spvopt
