#include "analysis/guards.hpp"

#include "analysis/indexed_stores.hpp"
#include "support/catch.hpp"

namespace spvopt::test {
namespace {

/// Writes a letter for each guard: T or F for the value that leads on, in lower case if control may not meet it.
std::string spell(const std::vector<Guard>& guards) {
  std::string text;
  for (const Guard& guard : guards) text += guard.isCertain ? "FT"[guard.holds] : "ft"[guard.holds];
  return text;
}

std::vector<Guard> guardsOf(const IndexedStores& kernel, std::size_t store) {
  return findGuards(*controlFlowOf(kernel.function), kernel.function.entry(), kernel.stores[store]->block()).value();
}

TEST_CASE("the guards of a block are the branches that can lead away from it", "[analysis]") {
  IndexedStores kernel(
      "if (n == 1u) a[0] = 0; else a[1] = 0;"
      "if (n == 2u) return;"
      "if (m == 3u) { if (n == 4u) return; }"
      "for (uint i = 0u; i < n; ++i) { if (i == m) break; }"
      "for (uint i = 0u; i < n; ++i) { a[2] = 0; if (i == m) continue; if (i == 5u) break; }");
  CHECK(spell(guardsOf(kernel, 0)) == "T");
  CHECK(spell(guardsOf(kernel, 1)) == "F");
  CHECK(spell(guardsOf(kernel, 2)) == "FfT");

  const auto flow = controlFlowOf(kernel.function);
  CHECK(spell(findExitGuards(*flow, flow->loopOf(kernel.stores[2]->block())).value()) == "Tf");

  std::vector<Guard> both{guardsOf(kernel, 0)[0], guardsOf(kernel, 0)[0]};
  CHECK(mergeGuards(*flow, both));
  CHECK(both.size() == 1);
  both.push_back(guardsOf(kernel, 1)[0]);
  CHECK(!mergeGuards(*flow, both));
}

}  // namespace
}  // namespace spvopt::test
