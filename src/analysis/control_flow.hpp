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
  std::uint32_t position(const Block* block) const {
    return block->number() < positions_.size() ? positions_[block->number()] : kNowhere;
  }
  bool isInLayout(const Block* block) const { return position(block) != kNowhere; }
  bool isReachable(const Block* block) const { return infoOf(block).isReachable; }
  /// In the order of the function.
  Blocks unreachableBlocks() const { return unreachable_; }
  /// Each once, unreachable ones too.
  Blocks predecessors(const Block* block) const { return predecessors_[block->number()]; }

  /// Null for the entry and for unreachable blocks.
  Block* immediateDominator(const Block* block) const { return blockAt(infoOf(block).dominator); }
  /// A block dominates itself. False if either is unreachable.
  bool dominates(const Block* above, const Block* below) const { return infoOf(above).dominates(infoOf(below)); }
  /// Whether `value` may be used at the end of `block`.
  bool isAvailable(const Instruction* value, const Block* block) const {
    return !value->block() || dominates(value->block(), block);
  }
  /// The reachable blocks in a pre-order of the dominator tree.
  Blocks dominatorOrder() const { return dominatorOrder_; }

  // Constructs. A kernel has none. A header does not count as enclosed by its own construct.

  /// The header of the innermost selection, switch or loop around `block`, or null.
  Block* enclosingHeader(const Block* block) const { return blockAt(infoOf(block).header); }
  Block* enclosingLoop(const Block* block) const { return blockAt(infoOf(block).loop); }
  /// The innermost loop or switch around `block`: what a break leaves.
  Block* enclosingBreakable(const Block* block) const { return blockAt(infoOf(block).breakable); }
  /// The innermost loop that repeats `block`, which for a loop header is its own.
  Block* loopOf(Block* block) const { return block->isLoopHeader() ? block : enclosingLoop(block); }
  /// Of any loop around it.
  bool isInContinueConstruct(const Block* block) const { return infoOf(block).isInContinue; }
  /// The header whose merge block this is, or null.
  Block* headerMergingAt(const Block* block) const { return blockAt(infoOf(block).mergeOf); }
  /// The loop whose continue target this is, or null.
  Block* loopContinuingAt(const Block* block) const { return blockAt(infoOf(block).continueOf); }
  /// Named by no header, and entered from one place.
  bool isPlain(const Block* block) const {
    return !headerMergingAt(block) && !loopContinuingAt(block) && predecessors(block).size() == 1;
  }
  /// The run of layout() from `header` up to, but without, its merge block.
  Blocks construct(const Block* header) const {
    if (!isInLayout(header)) return {};
    return layout().subspan(position(header), infoOf(header).constructSize);
  }
  /// Whether `block` is in construct(header). Null, the block of a global value, is not.
  bool contains(const Block* header, const Block* block) const {
    return block && position(block) - position(header) < infoOf(header).constructSize;
  }
  /// The block that branches back to a loop header; it may be unreachable.
  Block* backEdgeBlock(const Block* loop) const;

 private:
  class Solver;
  using Position = std::uint32_t;
  static constexpr Position kNowhere = 0xFFFFFFFF;

  struct BlockInfo {
    std::uint32_t constructSize = 0;
    std::uint32_t treeIndex = 0;
    std::uint32_t treeSize = 0;
    bool isReachable = false;
    bool isInContinue = false;
    Position dominator = kNowhere;
    Position header = kNowhere;
    Position loop = kNowhere;
    Position breakable = kNowhere;
    Position mergeOf = kNowhere;
    Position continueOf = kNowhere;

    bool dominates(const BlockInfo& below) const { return below.treeIndex - treeIndex < treeSize && below.isReachable; }
  };

  const BlockInfo& infoOf(const Block* block) const {
    return isInLayout(block) ? info_[position(block)] : info_.back();
  }
  Block* blockAt(Position at) const { return at == kNowhere ? nullptr : layout_[at]; }

  std::uint64_t version_;
  std::vector<Position> positions_;  // By number.
  std::vector<BlockInfo> info_;      // By position, with one more for the blocks that have none.
  Grouped<Block*> predecessors_;
  std::vector<Block*> layout_;
  std::vector<Block*> reachable_;
  std::vector<Block*> unreachable_;
  std::vector<Block*> dominatorOrder_;
};

/// The snapshot of the function as it is now; computed only if its CFG changed. The function must have a body.
std::shared_ptr<const ControlFlow> controlFlowOf(const Function& function);

}  // namespace spvopt
