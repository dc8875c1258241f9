#include "analysis/access_region.hpp"

#include "analysis/indexed_stores.hpp"
#include "support/catch.hpp"

namespace spvopt::test {
namespace {

using Shape = std::vector<uint32_t>;

/// Splits the index of a store in the scope of all loops and the whole workgroup.
std::optional<ScopedIndex> split(IndexedStores& kernel, std::size_t store) {
  return splitIndex(
      kernel.indices.formOf(kernel.index(store)).value(),
      [](Symbol symbol) { return symbol.kind == Symbol::Value || symbol.kind == Symbol::WorkgroupId; },
      [&](Symbol symbol) { return kernel.ranges.maximumIn(kernel.stores[store]->block(), symbol); });
}

AccessRegion regionOf(IndexedStores& kernel, std::size_t store) {
  AccessRegion region;
  AccessRegion::Position position;
  region.addLevel(split(kernel, store).value(), position);
  return region;
}

TEST_CASE("an index splits into a fixed base and bounded terms", "[analysis]") {
  IndexedStores kernel(
      "uint x = gl_LocalInvocationID.x;"
      "for (uint i = 0u; i < 8u; ++i) { a[i * n + m + 3u] = 0; a[i * x] = 0; }"
      "for (uint i = 0u; i < n; ++i) a[i] = 0;");
  const ScopedIndex index = split(kernel, 0).value();
  CHECK(index.base.coefficient({}) == 3);
  REQUIRE(index.terms.size() == 1);
  CHECK(index.terms[0].maximum == 7);
  CHECK(!index.terms[0].coefficient.asConstant());
  CHECK(!split(kernel, 1));
  CHECK(!split(kernel, 2));
}

TEST_CASE("a region has the dimensions that the coefficients suggest", "[analysis]") {
  IndexedStores kernel(
      "uint x = gl_LocalInvocationID.x, y = gl_LocalInvocationID.y;"
      "for (uint i = 0u; i < 3u; ++i) a[x + i] = 0;"
      "a[128u * y + x] = 0; a[n * y + x] = 0; a[128u * y + x + 127u] = 0; a[128u * y + x + m] = 0;");
  CHECK(regionOf(kernel, 0).shape() == Shape{18});
  CHECK(regionOf(kernel, 2).shape() == Shape{4, 16});
  CHECK(!regionOf(kernel, 2).isInjective());

  using enum AccessRegion::Rounding;
  AccessRegion rows = regionOf(kernel, 1);
  const AccessRegion moved = regionOf(kernel, 3);
  CHECK(!rows.locate(regionOf(kernel, 4), Nearest));
  CHECK(rows.locate(moved, Down).value() == AccessRegion::Coordinates{0, 127});
  rows.include(moved, rows.locate(moved, Nearest).value());
  CHECK(rows.shape() == Shape{5, 17});
  CHECK(rows.isInjective());
}

TEST_CASE("terms are injective if each stride exceeds the smaller terms, and nothing wraps", "[analysis]") {
  const auto isInjectiveWith = [](int64_t stride, uint32_t maximum) {
    return isInjective(std::vector<BoundedTerm>{{{}, IndexForm(1) * stride, maximum}, {{}, IndexForm(1), 15}});
  };
  CHECK(isInjectiveWith(16, 3));
  CHECK(isInjectiveWith(-16, 3));
  CHECK(isInjectiveWith(1, 0));
  CHECK(!isInjectiveWith(15, 3));
  CHECK(isInjectiveWith(1 << 30, 3));
  CHECK(!isInjectiveWith(1 << 30, 4));
}

TEST_CASE("regions are disjoint if no offsets are equal modulo 2^32", "[analysis]") {
  IndexedStores kernel(
      "uint x = gl_LocalInvocationID.x;"
      "a[n + x] = 0; a[n + x + 16u] = 0; a[n + x - 15u] = 0; a[m + x + 16u] = 0;"
      "a[n + 0x70000000u + x * 0x10000000u] = 0;");
  const AccessRegion first = regionOf(kernel, 0);
  CHECK(first.isDisjointFrom(regionOf(kernel, 1)));
  CHECK(regionOf(kernel, 1).isDisjointFrom(first));
  CHECK(!first.isDisjointFrom(regionOf(kernel, 2)));
  CHECK(!first.isDisjointFrom(regionOf(kernel, 3)));
  CHECK(!first.isDisjointFrom(regionOf(kernel, 4)));
}

TEST_CASE("paths are disjoint if an index differs by a constant", "[analysis]") {
  IndexedStores kernel("a[n * 2u] = 0; a[n + n - 1u] = 0; a[n << 1] = 0; a[m + 1u] = 0;");
  CHECK(areDisjoint(kernel.path(0), kernel.path(1), kernel.indices));
  CHECK(!areDisjoint(kernel.path(0), kernel.path(2), kernel.indices));
  CHECK(!areDisjoint(kernel.path(0), kernel.path(3), kernel.indices));
}

}  // namespace
}  // namespace spvopt::test
