#include "analysis/bipartition.hpp"

#include <algorithm>

#include "analysis/grouped.hpp"

namespace spvopt {
namespace {

constexpr std::uint64_t kUnlimited = std::uint64_t{1} << 63;
constexpr std::size_t kStepsPerEdge = 64;

class FlowNetwork {
 public:
  using Vertex = std::uint32_t;
  static constexpr Vertex kSource = 0, kSink = 1, kFirstInner = 2;

  explicit FlowNetwork(std::size_t vertexCount) : levels_(vertexCount), nextEdges_(vertexCount) {}

  void addEdge(Vertex from, Vertex to, std::uint64_t capacity) {
    edges_.push_back({to, capacity});
    edges_.push_back({from, 0});
  }

  void maximizeFlow() {
    Grouped<Edge>::Entries entries;
    for (Edge edge = 0; edge < edges_.size(); ++edge) entries.emplace_back(tailOf(edge), edge);
    outgoing_ = Grouped<Edge>(levels_.size(), entries);
    stepLimit_ = kStepsPerEdge * (edges_.size() + levels_.size());
    for (findLevels(); isReachable(kSink) && steps_ < stepLimit_; findLevels()) addBlockingFlow();
  }

  /// Whether the residual graph leads from the source to `vertex`. After a maximum flow, that defines a minimum cut.
  bool isReachable(Vertex vertex) const { return levels_[vertex] != 0; }

 private:
  /// Edges come in pairs, and each of a pair is the reverse of the other.
  using Edge = std::uint32_t;
  struct EdgeInfo {
    Vertex head;
    std::uint64_t capacity;
  };

  Vertex tailOf(Edge edge) const { return edges_[edge ^ 1].head; }

  void findLevels() {
    std::ranges::fill(levels_, 0);
    levels_[kSource] = 1;
    std::vector<Vertex> queue{kSource};
    for (std::size_t i = 0; i < queue.size(); ++i) {
      for (const Edge edge : outgoing_[queue[i]]) {
        const auto [head, capacity] = edges_[edge];
        if (capacity == 0 || isReachable(head)) continue;
        levels_[head] = levels_[queue[i]] + 1;
        if (head != kSink) queue.push_back(head);
      }
    }
    steps_ += edges_.size() + levels_.size();
  }

  void addBlockingFlow() {
    std::ranges::fill(nextEdges_, 0);
    std::vector<Edge> path;
    while (++steps_ < stepLimit_) {
      const Vertex at = path.empty() ? kSource : edges_[path.back()].head;
      if (at == kSink) {
        saturate(path);
        path.clear();
      } else if (nextEdges_[at] == outgoing_[at].size()) {
        if (path.empty()) return;
        ++nextEdges_[tailOf(path.back())];
        path.pop_back();
      } else if (const Edge edge = outgoing_[at][nextEdges_[at]]; leadsOnward(edge)) {
        path.push_back(edge);
      } else {
        ++nextEdges_[at];
      }
    }
  }

  bool leadsOnward(Edge edge) const {
    return edges_[edge].capacity > 0 && levels_[edges_[edge].head] == levels_[tailOf(edge)] + 1;
  }

  void saturate(const std::vector<Edge>& path) {
    std::uint64_t flow = kUnlimited;
    for (const Edge edge : path) flow = std::min(flow, edges_[edge].capacity);
    for (const Edge edge : path) {
      edges_[edge].capacity -= flow;
      edges_[edge ^ 1].capacity += flow;
    }
  }

  std::vector<EdgeInfo> edges_;
  Grouped<Edge> outgoing_;
  std::vector<std::uint32_t> levels_;     // One more than the distance from the source, or 0.
  std::vector<std::uint32_t> nextEdges_;  // The outgoing edges before this one lead nowhere in this phase.
  std::size_t steps_ = 0;
  std::size_t stepLimit_ = 0;
};

}  // namespace

Bipartition::Node Bipartition::addNode() {
  nodes_.push_back({.parent = static_cast<std::uint32_t>(nodes_.size())});
  return Node{nodes_.back().parent};
}

std::uint32_t Bipartition::rootOf(Node node) {
  auto at = static_cast<std::uint32_t>(node);
  while (nodes_[at].parent != at) {
    nodes_[at].parent = nodes_[nodes_[at].parent].parent;
    at = nodes_[at].parent;
  }
  return at;
}

void Bipartition::merge(Node a, Node b) {
  NodeInfo& absorbed = infoOf(a);
  if (absorbed.isFixed) fix(b, absorbed.side);
  absorbed.parent = rootOf(b);
}

void Bipartition::fix(Node node, Side side) {
  NodeInfo& info = infoOf(node);
  info.side = std::max(info.side, side);
  info.isFixed = true;
}

Bipartition::Net Bipartition::addNet(std::uint64_t cost) {
  costs_.push_back(cost);
  return Net{static_cast<std::uint32_t>(costs_.size() - 1)};
}

void Bipartition::solve() {
  using Vertex = FlowNetwork::Vertex;
  const auto firstOfNets = static_cast<Vertex>(FlowNetwork::kFirstInner + nodes_.size());
  const auto vertexOf = [&](Node node) {
    if (!infoOf(node).isFixed) return FlowNetwork::kFirstInner + rootOf(node);
    return isOverridden(node) ? FlowNetwork::kSource : FlowNetwork::kSink;
  };
  // A net is one edge with its cost as the capacity, which every path from one of its pins to another has to take.
  FlowNetwork network(firstOfNets + 2 * costs_.size());
  for (std::uint32_t net = 0; net < costs_.size(); ++net) {
    network.addEdge(firstOfNets + 2 * net, firstOfNets + 2 * net + 1, costs_[net]);
  }
  for (const auto& [net, node] : pins_) {
    const Vertex entrance = firstOfNets + 2 * static_cast<std::uint32_t>(net);
    network.addEdge(vertexOf(node), entrance, kUnlimited);
    network.addEdge(entrance + 1, vertexOf(node), kUnlimited);
  }
  network.maximizeFlow();
  for (std::uint32_t i = 0; i < nodes_.size(); ++i) {
    if (network.isReachable(FlowNetwork::kFirstInner + i)) nodes_[i].side = Side::Overriding;
  }
}

}  // namespace spvopt
