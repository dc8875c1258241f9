#include "analysis/control_flow.hpp"

#include <algorithm>

namespace spvopt {

/// Blocks may lie far apart in memory, so the solver reads each once and then works on block numbers and positions.
class ControlFlow::Solver {
 public:
  Solver(ControlFlow& flow, const Function& function)
      : flow_(flow), info_(flow.info_), function_(function), nodes_(function.blockNumberBound()) {}

  void run() {
    readEdges();
    markReachable();
    orderBlocks();
    findPredecessors();
    if (function_.module().isStructured()) findConstructs();
    findDominators();
  }

 private:
  using Number = std::uint32_t;

  struct Node {
    Block* block = nullptr;
    std::uint32_t firstEdge = 0;
    std::uint32_t edgeCount = 0;
    Number merge = kNowhere;
    Number continueTarget = kNowhere;
    /// The predecessor that was last recorded for this block, so that parallel edges count once.
    Number lastSource = kNowhere;
    bool isSwitch = false;
    bool isReachable = false;
  };

  Number note(Block* block) {
    if (!block) return kNowhere;
    nodes_[block->number()].block = block;
    return block->number();
  }

  void readEdges() {
    listed_.reserve(nodes_.size());
    targets_.reserve(2 * nodes_.size());
    for (Block* block : function_.blocks()) {
      Node& node = nodes_[listed_.emplace_back(note(block))];
      node.firstEdge = static_cast<std::uint32_t>(targets_.size());
      for (Block* successor : block->successors()) targets_.push_back(note(successor));
      node.edgeCount = static_cast<std::uint32_t>(targets_.size()) - node.firstEdge;
      node.merge = note(block->merge());
      node.continueTarget = note(block->continueTarget());
      node.isSwitch = node.edgeCount > 0 && block->terminator()->is(Op::Switch);
    }
  }

  std::span<const Number> targetsOf(const Node& node) const {
    return {targets_.data() + node.firstEdge, node.edgeCount};
  }

  void markReachable() {
    stack_.reserve(2 * targets_.size() + 1);
    stack_.push_back(function_.entry()->number());
    nodes_[stack_.back()].isReachable = true;
    while (!stack_.empty()) {
      const Node& node = nodes_[stack_.back()];
      stack_.pop_back();
      for (const Number target : targetsOf(node)) {
        if (!std::exchange(nodes_[target].isReachable, true)) stack_.push_back(target);
      }
    }
  }

  // A depth-first search that enters a header's merge block first, then its continue target, then its successors from
  // last to first. Reversing the order in which it finishes blocks gives the structured order.
  void orderBlocks() {
    constexpr Number kFinishes = Number{1} << 31;
    constexpr Position kSeen = 0;
    const bool structured = function_.module().isStructured();
    std::vector<Position>& positions = flow_.positions_;
    order_.reserve(listed_.size());
    stack_.push_back(function_.entry()->number());
    while (!stack_.empty()) {
      const Number step = stack_.back();
      if (step >= kFinishes || std::exchange(positions[step], kSeen) == kSeen) {
        if (step >= kFinishes) order_.push_back(step - kFinishes);
        stack_.pop_back();
        continue;
      }
      stack_.back() += kFinishes;
      const Node& node = nodes_[step];
      if (!node.isReachable) continue;
      for (const Number target : targetsOf(node)) {
        if (positions[target] != kSeen) stack_.push_back(target);
      }
      for (const Number named : {node.continueTarget, node.merge}) {
        if (named != kNowhere && (structured || !nodes_[named].isReachable)) stack_.push_back(named);
      }
    }
    std::ranges::reverse(order_);

    info_.resize(order_.size() + 1);
    flow_.layout_.reserve(order_.size());
    flow_.reachable_.reserve(order_.size());
    for (Position at = 0; at < order_.size(); ++at) {
      const Node& node = nodes_[order_[at]];
      positions[order_[at]] = at;
      info_[at].isReachable = node.isReachable;
      flow_.layout_.push_back(node.block);
      if (node.isReachable) flow_.reachable_.push_back(node.block);
    }
  }

  void findPredecessors() {
    Grouped<Number>::Entries edges;
    edges.reserve(targets_.size());
    const auto addEdges = [&](Number source) {
      for (const Number target : targetsOf(nodes_[source])) {
        if (std::exchange(nodes_[target].lastSource, source) != source) edges.emplace_back(target, source);
      }
    };
    for (const Number source : order_) {
      if (nodes_[source].isReachable) addEdges(source);
    }
    for (const Number source : listed_) {
      if (nodes_[source].isReachable) continue;
      addEdges(source);
      flow_.unreachable_.push_back(nodes_[source].block);
    }
    sources_ = {nodes_.size(), edges};
    flow_.predecessors_ = sources_.transformed([&](Number source) { return nodes_[source].block; });
  }

  void findConstructs() {
    Position open = kNowhere;
    for (Position at = 0; at < order_.size(); ++at) {
      while (open != kNowhere && at - open >= info_[open].constructSize) open = info_[open].header;
      if (open != kNowhere) enclose(at, open);
      const Node& node = nodes_[order_[at]];
      if (node.merge == kNowhere || !node.isReachable) continue;
      const Position merge = flow_.positions_[node.merge];
      if (merge <= at || info_[merge].mergeOf != kNowhere) {
        node.block->fail("has a merge block that does not close its construct");
      }
      info_[at].constructSize = merge - at;
      info_[merge].mergeOf = at;
      if (node.continueTarget != kNowhere) info_[flow_.positions_[node.continueTarget]].continueOf = at;
      if (node.continueTarget == order_[at]) info_[at].isInContinue = true;
      open = at;
    }
  }

  void enclose(Position block, Position header) {
    const Node& node = nodes_[order_[header]];
    const bool isLoop = node.continueTarget != kNowhere;
    const BlockInfo& outer = info_[header];
    BlockInfo& info = info_[block];
    info.header = header;
    info.loop = isLoop ? header : outer.loop;
    info.breakable = isLoop || node.isSwitch ? header : outer.breakable;
    info.isInContinue = outer.isInContinue || (isLoop && block >= flow_.positions_[node.continueTarget]);
  }

  void findDominators() {
    refineDominators();
    numberDominatorTree();
    // The first round ignores retreating edges. That is exact if each is a back edge, as in a reducible CFG.
    const auto isNatural = [&](const auto& edge) { return info_[edge.second].dominates(info_[edge.first]); };
    if (std::ranges::all_of(backwardEdges_, isNatural)) return;
    while (refineDominators()) {
    }
    numberDominatorTree();
  }

  // One round of Cooper, Harvey and Kennedy, "A simple, fast dominance algorithm". Taking the predecessors from last to
  // first keeps the walks short where a long chain of blocks has exits to one target.
  bool refineDominators() {
    bool changed = false;
    for (Position at = 1; at < order_.size(); ++at) {
      if (!info_[at].isReachable) continue;
      const std::span<const Number> sources = sources_[order_[at]];
      Position dominator = kNowhere;
      for (auto number = sources.rbegin(); number != sources.rend(); ++number) {
        if (!nodes_[*number].isReachable) continue;
        const Position source = flow_.positions_[*number];
        if (source != 0 && info_[source].dominator == kNowhere) {
          backwardEdges_.emplace_back(source, at);
        } else {
          dominator = dominator == kNowhere ? source : commonDominator(dominator, source);
        }
      }
      if (dominator == kNowhere) flow_.layout_[at]->fail("is entered against the structure of its function");
      changed |= std::exchange(info_[at].dominator, dominator) != dominator;
    }
    return changed;
  }

  Position commonDominator(Position a, Position b) const {
    while (a != b) {
      Position& later = a > b ? a : b;
      later = info_[later].dominator;
    }
    return a;
  }

  // A dominator precedes what it dominates, so subtree sizes add up backwards and ranges are handed out forwards.
  void numberDominatorTree() {
    for (BlockInfo& info : info_) info.treeSize = info.isReachable ? 1 : 0;
    for (std::size_t at = order_.size() - 1; at > 0; --at) {
      if (info_[at].isReachable) info_[info_[at].dominator].treeSize += info_[at].treeSize;
    }
    flow_.dominatorOrder_.resize(flow_.reachable_.size());
    std::vector<std::uint32_t>& nextFree = stack_;
    nextFree.resize(order_.size());
    for (Position at = 0; at < order_.size(); ++at) {
      BlockInfo& info = info_[at];
      if (!info.isReachable) continue;
      if (at > 0) info.treeIndex = std::exchange(nextFree[info.dominator], nextFree[info.dominator] + info.treeSize);
      nextFree[at] = info.treeIndex + 1;
      flow_.dominatorOrder_[info.treeIndex] = flow_.layout_[at];
    }
  }

  ControlFlow& flow_;
  std::vector<BlockInfo>& info_;
  const Function& function_;
  std::vector<Number> listed_;  // In the order of the function.
  std::vector<Node> nodes_;     // By number.
  std::vector<Number> targets_;
  Grouped<Number> sources_;
  std::vector<Number> order_;  // By position.
  std::vector<std::pair<Position, Position>> backwardEdges_;
  std::vector<Number> stack_;
};

ControlFlow::ControlFlow(const Function& function)
    : version_(function.cfgVersion()), positions_(function.blockNumberBound(), kNowhere) {
  Solver(*this, function).run();
}

Block* ControlFlow::backEdgeBlock(const Block* loop) const {
  for (Block* predecessor : predecessors(loop)) {
    if (contains(loop, predecessor)) return predecessor;
  }
  return nullptr;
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
