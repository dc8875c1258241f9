#pragma once

#include "analysis/grouped.hpp"
#include "ir/side_table.hpp"

namespace spvopt {

using Blocks = std::span<Block* const>;

/// A snapshot of one function's CFG, dominator tree and structured constructs. After the CFG changes it is still safe
/// to read, but describes the old graph. A block that was added since then counts as unreachable.
class ControlFlow {
 public:
  explicit ControlFlow(const Function& function);

  std::uint64_t version() const { return version_; }

  /// Returns the reachable blocks in structured order. That is a reverse post-order in which each construct is
  /// contiguous and is followed by its merge block, and in which a loop ends with its continue construct.
  Blocks blocks() const { return reachable_; }
  /// Returns blocks() together with the unreachable merge blocks and continue targets of reachable headers.
  Blocks layout() const { return layout_; }
  /// Returns the index of `block` in layout(). A block that is not in the layout sorts after all others.
  std::uint32_t position(const Block* block) const {
    return block->number() < positions_.size() ? positions_[block->number()] : kNowhere;
  }
  bool isInLayout(const Block* block) const { return position(block) != kNowhere; }
  bool isReachable(const Block* block) const { return infoOf(block).isReachable; }
  /// Returns the unreachable blocks in the order of the function's block list.
  Blocks unreachableBlocks() const { return unreachable_; }
  /// Lists each predecessor once. The reachable ones come first, in structured order, and then the unreachable ones.
  Blocks predecessors(const Block* block) const { return predecessors_[block->number()]; }

  /// Returns null for the entry block and for unreachable blocks.
  Block* immediateDominator(const Block* block) const { return blockAt(infoOf(block).dominator); }
  /// A block dominates itself. The answer is false if either block is unreachable.
  bool dominates(const Block* above, const Block* below) const { return infoOf(above).dominates(infoOf(below)); }
  /// Whether `value` may be used at the end of `block`.
  bool isAvailable(const Instruction* value, const Block* block) const {
    return !value->block() || dominates(value->block(), block);
  }
  /// The reachable blocks in a pre-order of the dominator tree.
  Blocks dominatorOrder() const { return dominatorOrder_; }

  // The queries below are about constructs, which a kernel lacks. A header is not enclosed by its own construct.

  /// The header of the innermost selection, switch or loop around `block`, or null.
  Block* enclosingHeader(const Block* block) const { return blockAt(infoOf(block).header); }
  Block* enclosingLoop(const Block* block) const { return blockAt(infoOf(block).loop); }
  /// Returns the header of the innermost loop or switch around `block`, which is the construct that a break leaves.
  Block* enclosingBreakable(const Block* block) const { return blockAt(infoOf(block).breakable); }
  /// Like enclosingLoop(), except that a loop header belongs to its own loop.
  Block* loopOf(Block* block) const { return block->isLoopHeader() ? block : enclosingLoop(block); }
  /// Whether `block` lies in the continue construct of any loop around it, not only the innermost.
  bool isInContinueConstruct(const Block* block) const { return infoOf(block).isInContinue; }
  /// The header whose merge block this is, or null.
  Block* headerMergingAt(const Block* block) const { return blockAt(infoOf(block).mergeOf); }
  /// The loop whose continue target this is, or null.
  Block* loopContinuingAt(const Block* block) const { return blockAt(infoOf(block).continueOf); }
  /// Whether `block` has one predecessor, and is neither a merge block nor a continue target.
  bool isPlain(const Block* block) const {
    return !headerMergingAt(block) && !loopContinuingAt(block) && predecessors(block).size() == 1;
  }
  /// Returns the blocks of layout() from `header` up to, but not including, its merge block.
  Blocks construct(const Block* header) const {
    if (!isInLayout(header)) return {};
    return layout().subspan(position(header), infoOf(header).constructSize);
  }
  /// Whether `block` is in construct(header). It may be null, as the block of a global value is.
  bool contains(const Block* header, const Block* block) const {
    return block && position(block) - position(header) < infoOf(header).constructSize;
  }
  /// Returns the latch, the block that branches back to the header `loop`. It may be unreachable.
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

/// Returns the current snapshot for a function that has a body. It is cached until the CFG changes.
std::shared_ptr<const ControlFlow> controlFlowOf(const Function& function);

}  // namespace spvopt
