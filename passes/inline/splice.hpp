#pragma once

#include "analysis/control_flow.hpp"
#include "edit/cfg_edit.hpp"
#include "edit/cloner.hpp"

namespace spvopt {

/// Whether the entry block is all of the function that can run.
inline bool returnsFromEntry(const Function& function) {
  return function.entry()->terminator()->is(Op::Return, Op::ReturnValue);
}

/// Replaces calls in one function with the bodies of their callees, each of which has a single exit.
class Splicer {
 public:
  /// The last call of a function takes the body itself, which costs less than a copy.
  enum class Body : std::uint8_t { Copy, Move };

  explicit Splicer(Function& caller) : caller_(caller), cloner_(caller), splitter_(caller) {}

  /// What stood before the call in its block stays there, and so does the body of a callee of one block. Splitting
  /// moves what follows the call, so the calls of a block are best taken from last to first.
  void splice(Instruction* call, Function& callee, Body body, bool isInLoop);
  /// The block in the caller for a block of the last callee, if that had more than one.
  Block* inlined(Block* block) const { return cloner_[block]; }
  /// Call after the last splice().
  void finish();

 private:
  Instruction* take(Instruction* original) { return body_ == Body::Move ? original : cloner_.clone(original); }
  void hoistVariables(Instruction* call, const Function& callee, bool isInLoop);
  Instruction* spliceBlock(Instruction* call, const Block& body);
  Instruction* spliceBlocks(Instruction* call, Function& callee);

  Function& caller_;
  Cloner cloner_;
  BlockSplitter splitter_;
  Body body_ = Body::Copy;
  bool hasSplit_ = false;
};

}  // namespace spvopt
