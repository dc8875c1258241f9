#include "analysis/control_flow.hpp"

#include <algorithm>

namespace spvopt {

ControlFlow::ControlFlow(const Function& function) : version_(function.cfgVersion()), info_(function) {
  markReachable(function);
  orderBlocks(function);
  findPredecessors(function);
  if (function.module().isStructured()) findConstructs();
  findDominators();
}

void ControlFlow::markReachable(const Function& function) {
  std::vector<const Block*> pending{function.entry()};
  info_[function.entry()].reachable = true;
  while (!pending.empty()) {
    const Block* block = pending.back();
    pending.pop_back();
    for (const Block* successor : block->successors()) {
      if (!std::exchange(info_[successor].reachable, true)) pending.push_back(successor);
    }
  }
}

// A depth-first search that enters a header's merge block first, then its continue target, then its successors from
// last to first. Reversing the order in which it finishes blocks gives the structured order.
void ControlFlow::orderBlocks(const Function& function) {
  struct Step {
    Block* block;
    bool finishes;
  };
  constexpr std::uint32_t kSeen = 0;
  const bool structured = function.module().isStructured();
  layout_.reserve(function.blockNumberBound());
  std::vector<Step> steps{{function.entry(), false}};
  while (!steps.empty()) {
    const auto [block, finishes] = steps.back();
    steps.pop_back();
    if (finishes) layout_.push_back(block);
    if (finishes || std::exchange(info_[block].position, kSeen) == kSeen) continue;
    steps.push_back({block, true});
    if (!isReachable(block)) continue;
    for (Block* successor : block->successors()) steps.push_back({successor, false});
    for (Block* named : {block->continueTarget(), block->merge()}) {
      if (named && (structured || !isReachable(named))) steps.push_back({named, false});
    }
  }
  std::reverse(layout_.begin(), layout_.end());
  reachable_.reserve(layout_.size());
  for (std::uint32_t i = 0; i < layout_.size(); ++i) {
    info_[layout_[i]].position = i;
    if (isReachable(layout_[i])) reachable_.push_back(layout_[i]);
  }
}

// Reachable predecessors come first, in structured order.
void ControlFlow::findPredecessors(const Function& function) {
  Grouped<Block*>::Entries edges;
  edges.reserve(2 * layout_.size());
  BlockMap<const Block*> lastPredecessor(function);
  const auto addEdges = [&](Block* block) {
    for (const Block* successor : block->successors()) {
      if (std::exchange(lastPredecessor[successor], block) != block) edges.emplace_back(successor->number(), block);
    }
  };
  for (Block* block : reachable_) addEdges(block);
  for (Block* block : function.blocks()) {
    if (!isReachable(block)) addEdges(block);
  }
  predecessors_ = {function.blockNumberBound(), edges};
}

void ControlFlow::findConstructs() {
  Block* open = nullptr;
  for (Block* block : layout_) {
    while (open && !contains(open, block)) open = enclosingHeader(open);
    BlockInfo& info = info_[block];
    if (open) {
      const BlockInfo& outer = info_[open];
      info.header = open;
      info.loop = open->isLoopHeader() ? open : outer.loop;
      info.breakable = open->isLoopHeader() || open->terminator()->is(Op::Switch) ? open : outer.breakable;
      info.inContinue =
          outer.inContinue || (open->isLoopHeader() && position(block) >= position(open->continueTarget()));
    }
    if (!block->merge() || !info.reachable) continue;
    if (position(block->merge()) <= info.position || headerMergingAt(block->merge())) {
      block->fail("has a merge block that does not close its construct");
    }
    info.constructSize = position(block->merge()) - info.position;
    info_[block->merge()].mergeOf = block;
    if (block->isLoopHeader()) info_[block->continueTarget()].continueOf = block;
    if (block->continueTarget() == block) info.inContinue = true;
    open = block;
  }
}

Block* ControlFlow::backEdgeBlock(const Block* loop) const {
  for (Block* predecessor : predecessors(loop)) {
    if (contains(loop, predecessor)) return predecessor;
  }
  return nullptr;
}

Block* ControlFlow::commonDominator(Block* a, Block* b) const {
  while (a != b) {
    Block*& later = position(a) > position(b) ? a : b;
    later = immediateDominator(later);
  }
  return a;
}

// One round of the iteration of Cooper, Harvey and Kennedy. Taking predecessors from last to first keeps the walks
// short where a long chain of blocks has exits to one target.
bool ControlFlow::refineDominators() {
  bool changed = false;
  for (Block* block : blocks().subspan(1)) {
    const Blocks sources = predecessors(block);
    Block* dominator = nullptr;
    for (auto at = sources.rbegin(); at != sources.rend(); ++at) {
      if (*at != reachable_[0] && !immediateDominator(*at)) continue;
      dominator = dominator ? commonDominator(dominator, *at) : *at;
    }
    if (!dominator) block->fail("is entered against the structure of its function");
    changed |= std::exchange(info_[block].dominator, dominator) != dominator;
  }
  return changed;
}

void ControlFlow::findDominators() {
  refineDominators();
  numberDominatorTree();
  // The first round ignores backward edges, which is exact if each leads to a dominator of its source.
  const auto isIrreducible = [&](const Block* block) {
    const Blocks sources = predecessors(block);
    return std::any_of(sources.begin(), sources.end(), [&](const Block* source) {
      return isReachable(source) && position(source) >= position(block) && !dominates(block, source);
    });
  };
  if (std::none_of(reachable_.begin(), reachable_.end(), isIrreducible)) return;
  while (refineDominators()) {
  }
  numberDominatorTree();
}

// A dominator precedes what it dominates, so subtree sizes add up backwards and ranges are handed out forwards.
void ControlFlow::numberDominatorTree() {
  for (const Block* block : reachable_) info_[block].treeSize = 1;
  for (std::size_t i = reachable_.size() - 1; i > 0; --i) {
    info_[immediateDominator(reachable_[i])].treeSize += info_[reachable_[i]].treeSize;
  }
  dominatorOrder_.resize(reachable_.size());
  std::vector<std::uint32_t> nextFree(layout_.size());
  for (Block* block : reachable_) {
    BlockInfo& info = info_[block];
    if (info.dominator) {
      std::uint32_t& next = nextFree[position(info.dominator)];
      info.treeIndex = std::exchange(next, next + info.treeSize);
    }
    nextFree[info.position] = info.treeIndex + 1;
    dominatorOrder_[info.treeIndex] = block;
  }
}

std::shared_ptr<const ControlFlow> controlFlowOf(const Function& function) {
  std::shared_ptr<const ControlFlow>& cached = function.controlFlowCache();
  if (!cached || cached->version() != function.cfgVersion()) {
    cached.reset();
    cached = std::make_shared<const ControlFlow>(function);
  }
  return cached;
}

}  // namespace spvopt
