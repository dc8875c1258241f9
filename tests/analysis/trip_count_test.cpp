#include "analysis/trip_count.hpp"

#include "analysis/indexed_stores.hpp"
#include "support/catch.hpp"

namespace spvopt::test {
namespace {

/// The count of the loop around the first store.
std::optional<TripCount> countOf(IndexedStores& kernel) {
  const auto flow = controlFlowOf(kernel.function);
  return findTripCount(*flow, kernel.indices, flow->loopOf(kernel.stores[0]->block()));
}

TEST_CASE("a trip count is the distance to the limit, in strides", "[analysis]") {
  const auto [head, trips] = GENERATE(table<std::string, uint32_t>({{"uint i = n; i < n + 10u; ++i", 10},
                                                                    {"uint i = n; i <= n + 10u; i += 3u", 4},
                                                                    {"uint i = n; n + 9u > i; i += 3u", 3},
                                                                    {"uint i = n; i != n + 7u; ++i", 7},
                                                                    {"uint i = 0u; i + 4u <= 17u; i += 4u", 4},
                                                                    {"int i = int(n); i >= int(n) - 5; --i", 6}}));
  CAPTURE(head);
  IndexedStores kernel("for (" + head + ") a[i] = 0;");
  CHECK(countOf(kernel).value().constant() == trips);
  CHECK(countOf(kernel).value().isSigned == head.starts_with("int"));
}

TEST_CASE("a loop has no trip count unless a constant step approaches its limit", "[analysis]") {
  const std::string head = GENERATE("uint i = 0u; i < n; i += m", "uint i = 0u; i > n; ++i", "uint i = 0u; i == n; ++i",
                                    "uint i = 0u; i != n; i += 2u", "uint i = 1u; i < n; i *= 2u");
  CAPTURE(head);
  IndexedStores kernel("for (" + head + ") a[i] = 0;");
  CHECK(!countOf(kernel));
}

}  // namespace
}  // namespace spvopt::test
