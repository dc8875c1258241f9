#include "analysis/bipartition.hpp"

#include <algorithm>
#include <random>

#include "support/catch.hpp"

namespace spvopt::test {
namespace {

using Side = Bipartition::Side;

void checkRandomGraph(std::uint32_t seed) {
  constexpr std::uint32_t kNodes = 10, kNets = 12;
  struct Net {
    std::uint64_t cost;
    std::uint32_t pins;  // One bit for each node.
  };
  std::mt19937 random(seed);
  CAPTURE(seed);
  Bipartition graph;
  std::vector<Bipartition::Node> nodes(kNodes);
  std::ranges::generate(nodes, [&] { return graph.addNode(); });
  graph.fix(nodes[0], Side::Overriding);
  graph.fix(nodes[1], Side::Preferred);
  std::vector<Net> nets(kNets);
  for (Net& net : nets) {
    net.cost = 1 + random() % 9;
    const Bipartition::Net added = graph.addNet(net.cost);
    for (std::uint64_t pins = 2 + random() % 2; pins > 0; --pins) {
      const std::uint32_t node = random() % kNodes;
      net.pins |= 1U << node;
      graph.addPin(added, nodes[node]);
    }
  }
  const auto costOf = [&](std::uint32_t overridden) {
    std::uint64_t sum = 0;
    for (const Net& net : nets) sum += (net.pins & overridden) != 0 && (net.pins & ~overridden) != 0 ? net.cost : 0;
    return sum;
  };

  graph.solve();
  std::uint32_t found = 0;
  for (std::uint32_t i = 0; i < kNodes; ++i) found |= graph.sideOf(nodes[i]) == Side::Overriding ? 1U << i : 0;
  std::uint64_t cheapest = costOf(1);
  for (std::uint32_t others = 1; others < 1U << (kNodes - 2); ++others) {
    cheapest = std::min(cheapest, costOf(others << 2 | 1));
  }
  CHECK((found & 3) == 1);
  CHECK(costOf(found) == cheapest);
}

TEST_CASE("a bipartition costs no more than any other that honours the fixed nodes", "[bipartition]") {
  for (std::uint32_t seed = 0; seed < 100; ++seed) checkRandomGraph(seed);
}

TEST_CASE("merged nodes share a side, and a free node takes the preferred one", "[bipartition]") {
  Bipartition graph;
  const Bipartition::Node first = graph.addNode(), second = graph.addNode(), free = graph.addNode();
  graph.fix(first, Side::Overriding);
  graph.fix(second, Side::Preferred);
  GENERATE(false, true) ? graph.merge(first, second) : graph.merge(second, first);
  graph.solve();
  CHECK(graph.sideOf(first) == Side::Overriding);
  CHECK(graph.sideOf(second) == Side::Overriding);
  CHECK(graph.sideOf(free) == Side::Preferred);
}

}  // namespace
}  // namespace spvopt::test
