#pragma once

// Edits of blocks and edges that keep phis right.
//
// An edge may also be dropped without a thought for phis or for what becomes unreachable: tidyControlFlow() repairs
// both for the whole function at once, which keeps the cost linear where a block has very many predecessors.

#include "ir/side_table.hpp"

namespace spvopt {

/// What `phi` takes when control comes from `predecessor`; null if it has no such entry.
Instruction* incomingValue(const Instruction& phi, const Block* predecessor);
/// Makes the phis of `target` take from `to` what they took from `from`.
void renamePredecessor(Block* target, const Block* from, Block* to);

/// Moves `first`, which is no phi, and all that follows it to a new block, which the old one then branches to.
/// A selection's merge goes with the branch. A loop header stays the header; if it was a one-block loop, the new block
/// becomes its continue target.
Block* splitBlockBefore(Instruction* first);

/// Splits many blocks as splitBlockBefore() does, but mends the phis in one sweep at the end.
class BlockSplitter {
 public:
  explicit BlockSplitter(Function& function) : function_(function), terminators_(function) {}

  Block* splitBefore(Instruction* first);
  void finish();

 private:
  Function& function_;
  BlockMap<Instruction*> terminators_;  // What ended each block before its first split.
  bool hasSplit_ = false;
};

/// Makes `to` the header that `from` was, with its control.
void moveMerge(Block* from, Block* to);
/// Puts a new, empty block on the edges from `from` to `to`.
Block* splitEdge(Block* from, Block* to);
/// Puts a new block before `target` that takes the edges from `sources`, with phis where they bring different values.
/// Merge and continue declarations are left to the caller.
Block* insertBlockBefore(Block* target, std::span<Block* const> sources);
/// Makes the edges from `from` to `oldTarget` lead to `newTarget`, whose phis are the caller's to extend.
void retargetEdges(Block* from, const Block* oldTarget, Block* newTarget);
/// Replaces the terminator with a plain branch, and drops a selection's merge. The phis of `target` are not extended.
void replaceWithBranch(Block* block, Block* target);

/// Removes unreachable blocks and the phi entries of edges that are gone. A merge block or continue target that is
/// unreachable must stay, and is emptied. Returns whether anything changed.
bool tidyControlFlow(Function& function);

/// The cases of an OpSwitch, without its default.
struct SwitchCase {
  std::uint64_t value;  ///< Zero-extended from the selector's width.
  Block* target;
};
std::vector<SwitchCase> switchCases(const Instruction& branch);
/// Where a conditional branch or a switch goes if its first operand is `selector`; null unless that is a constant.
Block* takenTarget(const Instruction& branch, const Instruction* selector);

}  // namespace spvopt
