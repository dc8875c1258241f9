#pragma once

#include "edit/builder.hpp"
#include "edit/fold/fold.hpp"
#include "edit/ssa_repair.hpp"

namespace spvopt {

/// A jump-threading path: the blocks that control must pass through after one edge. They have no side effects, and the
/// constants that the edge brings to their phis decide their branches.
class KnownPath {
 public:
  KnownPath(Block* source, Block* first) : blocks_{source, first} {}

  Block* source() const { return blocks_[0]; }
  Block* first() const { return blocks_[1]; }
  /// Returns the block that the path has reached. Threading skips the blocks between source() and this one.
  Block* end() const { return blocks_.back(); }
  /// Whether the path has passed a branch whose condition is not a constant by itself.
  bool skipsChoice() const { return skipsChoice_; }
  std::span<Block* const> skipped() const { return std::span(blocks_).subspan(1, blocks_.size() - 2); }

  /// Treats a phi of the first block as `constant`, whatever value the edge brings.
  void assume(const Instruction* phi, Instruction* constant) { assumed_ = {phi, constant}; }
  /// Extends the path by one block. Fails if the current end is large, has side effects or has an undecided branch.
  bool advance(Folder& folder);

  /// Emits copies of the instructions in the skipped blocks, and adds an input from the builder's block to each phi of
  /// end(). The caller must emit the branch.
  void emit(Builder& builder, std::vector<Redefinition>& redefinitions) const;

 private:
  using Binding = std::pair<const Instruction*, Instruction*>;

  static Instruction* lookUp(const std::vector<Binding>& bindings, Instruction* value);
  Instruction* evaluate(Folder& folder, const Instruction& instruction) const;

  /// This limit keeps the cost of a path constant.
  static constexpr std::size_t kMaxBlocks = 33;

  InplaceVector<Block*, kMaxBlocks> blocks_;
  std::vector<Binding> constants_;
  Binding assumed_;
  int copies_ = 0;
  bool skipsChoice_ = false;
};

}  // namespace spvopt
