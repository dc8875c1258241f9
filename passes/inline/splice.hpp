#pragma once

#include "analysis/control_flow.hpp"
#include "edit/cfg_edit.hpp"
#include "edit/cloner.hpp"

namespace spvopt {

/// Replaces calls in one function with copies of their callees, each of which has a single exit.
class Splicer {
 public:
  explicit Splicer(Function& caller) : caller_(caller), cloner_(caller), splitter_(caller) {}

  /// What stood before the call in its block stays there, and so does the copy of a callee of one block. Splitting
  /// moves what follows the call, so the calls of a block are best taken from last to first.
  void splice(Instruction* call, const Function& callee, bool isInLoop);
  /// The copy of a block of the last callee, if that had more than one.
  Block* copyOf(Block* block) const { return cloner_[block]; }
  /// Call after the last splice().
  void finish();

 private:
  void hoistVariables(Instruction* call, const Function& callee, bool isInLoop);
  Instruction* spliceBlock(Instruction* call, const Block& body);
  Instruction* spliceBlocks(Instruction* call, const Function& callee);

  Function& caller_;
  Cloner cloner_;
  BlockSplitter splitter_;
  bool hasSplit_ = false;
};

}  // namespace spvopt
