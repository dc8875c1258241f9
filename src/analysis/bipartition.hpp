#pragma once

#include <cstdint>
#include <utility>
#include <vector>

namespace spvopt {

/// Puts each node of a hypergraph on one of two sides, so that the nets with pins on both sides cost the least.
///
/// This is a minimum cut, found with Dinic's algorithm in Lawler's flow network ("Cutsets and partitions of
/// hypergraphs", 1973). The search stops after a number of steps that is linear in the graph. The cut may then cost
/// more than it has to, but merged and fixed nodes are still honoured.
class Bipartition {
 public:
  enum class Node : std::uint32_t {};
  enum class Net : std::uint32_t {};
  /// A node that is fixed to both sides ends up Overriding. A node for which both cost the same ends up Preferred.
  enum class Side : std::uint8_t { Preferred, Overriding };

  Node addNode();
  /// Keeps `a` and `b` on the same side, whatever that costs.
  void merge(Node a, Node b);
  void fix(Node node, Side side);
  /// Whether the node, or one that was merged with it, has been fixed to Side::Overriding.
  bool isOverridden(Node node) { return infoOf(node).isFixed && infoOf(node).side == Side::Overriding; }

  Net addNet(std::uint64_t cost);
  void addPin(Net net, Node node) { pins_.emplace_back(net, node); }

  void solve();
  /// The answer is only valid after solve().
  Side sideOf(Node node) { return infoOf(node).side; }

 private:
  struct NodeInfo {
    std::uint32_t parent;  // In the union-find forest. The other fields count only at a root.
    Side side = Side::Preferred;
    bool isFixed = false;
  };

  std::uint32_t rootOf(Node node);
  NodeInfo& infoOf(Node node) { return nodes_[rootOf(node)]; }

  std::vector<NodeInfo> nodes_;
  std::vector<std::uint64_t> costs_;
  std::vector<std::pair<Net, Node>> pins_;
};

}  // namespace spvopt
