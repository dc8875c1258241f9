#pragma once

#include "analysis/grouped.hpp"
#include "ir/side_table.hpp"

namespace spvopt {

using Blocks = std::span<Block* const>;

/// A snapshot of one function's edges, dominator tree and structured constructs. It stays safe to read after the CFG
/// changes, and then describes the past; a block added since counts as unreachable.
class ControlFlow {
 public:
  explicit ControlFlow(const Function& function);

  std::uint64_t version() const { return version_; }

  /// The reachable blocks in structured order: a reverse post-order in which each construct is one run of blocks that
  /// its merge block follows, and a loop ends with its continue construct.
  Blocks blocks() const { return reachable_; }
  /// The same, with the unreachable merge blocks and continue targets that reachable headers name.
  Blocks layout() const { return layout_; }
  /// In layout(). Blocks outside it come after all others.
  std::uint32_t position(const Block* block) const { return info_[block].position; }
  bool isInLayout(const Block* block) const { return position(block) != kNowhere; }
  bool isReachable(const Block* block) const { return info_[block].reachable; }
  /// Each once, unreachable ones too.
  Blocks predecessors(const Block* block) const { return predecessors_[block->number()]; }

  /// Null for the entry and for unreachable blocks.
  Block* immediateDominator(const Block* block) const { return info_[block].dominator; }
  /// A block dominates itself. False if either is unreachable.
  bool dominates(const Block* above, const Block* below) const {
    return info_[below].treeIndex - info_[above].treeIndex < info_[above].treeSize && isReachable(below);
  }
  /// Whether `value` may be used at the end of `block`.
  bool isAvailable(const Instruction* value, const Block* block) const {
    return !value->block() || dominates(value->block(), block);
  }
  /// The reachable blocks in a pre-order of the dominator tree.
  Blocks dominatorOrder() const { return dominatorOrder_; }

  // Constructs. A kernel has none. A header does not count as enclosed by its own construct.

  /// The header of the innermost selection, switch or loop around `block`, or null.
  Block* enclosingHeader(const Block* block) const { return info_[block].header; }
  Block* enclosingLoop(const Block* block) const { return info_[block].loop; }
  /// The innermost loop or switch around `block`: what a break leaves.
  Block* enclosingBreakable(const Block* block) const { return info_[block].breakable; }
  /// The innermost loop that repeats `block`, which for a loop header is its own.
  Block* loopOf(Block* block) const { return block->isLoopHeader() ? block : enclosingLoop(block); }
  /// Of any loop around it.
  bool isInContinueConstruct(const Block* block) const { return info_[block].inContinue; }
  /// The header whose merge block this is, or null.
  Block* headerMergingAt(const Block* block) const { return info_[block].mergeOf; }
  /// The loop whose continue target this is, or null.
  Block* loopContinuingAt(const Block* block) const { return info_[block].continueOf; }
  /// The run of layout() from `header` up to, but without, its merge block.
  Blocks construct(const Block* header) const {
    if (!isInLayout(header)) return {};
    return layout().subspan(position(header), info_[header].constructSize);
  }
  /// Whether `block` is in construct(header). Null, the block of a global value, is not.
  bool contains(const Block* header, const Block* block) const {
    return block && position(block) - position(header) < info_[header].constructSize;
  }
  /// The block that branches back to a loop header; it may be unreachable.
  Block* backEdgeBlock(const Block* loop) const;

 private:
  static constexpr std::uint32_t kNowhere = 0xFFFFFFFF;

  struct BlockInfo {
    std::uint32_t position = kNowhere;
    std::uint32_t constructSize = 0;
    std::uint32_t treeIndex = 0;
    std::uint32_t treeSize = 0;
    bool reachable = false;
    bool inContinue = false;
    Block* dominator = nullptr;
    Block* header = nullptr;
    Block* loop = nullptr;
    Block* breakable = nullptr;
    Block* mergeOf = nullptr;
    Block* continueOf = nullptr;
  };

  void findPredecessors(const Function& function);
  void markReachable(const Function& function);
  void orderBlocks(const Function& function);
  void findConstructs();
  void findDominators();
  bool refineDominators();
  Block* commonDominator(Block* a, Block* b) const;
  void numberDominatorTree();

  std::uint64_t version_;
  BlockMap<BlockInfo> info_;
  Grouped<Block*> predecessors_;
  std::vector<Block*> layout_;
  std::vector<Block*> reachable_;
  std::vector<Block*> dominatorOrder_;
};

/// The snapshot of the function as it is now; computed only if its CFG changed. The function must have a body.
std::shared_ptr<const ControlFlow> controlFlowOf(const Function& function);

}  // namespace spvopt
