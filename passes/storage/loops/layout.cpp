#include <algorithm>
#include <cstdlib>

#include "edit/logical_copy.hpp"
#include "passes/storage/loops/region.hpp"

namespace spvopt {
namespace {

constexpr std::int64_t kMostElements = 32;

/// What one index spans, as rows that are `pitch` apart.
struct Grid {
  std::int64_t low;
  std::int64_t pitch;
  std::int64_t rows = 1;
  std::int64_t columns = 1;

  bool isRowTerm(const BoundedTerm& term) const { return term.coefficient % pitch == 0; }
  /// The slot of an offset, or the distance in slots for a coefficient.
  std::int64_t slots(std::int64_t distance) const { return distance / pitch * columns + distance % pitch; }
};

Grid measure(const LoopRegion& region, std::size_t position, std::int64_t low, std::int64_t pitch) {
  Grid grid{low, pitch};
  for (const RegionAccess& access : region.accesses) {
    const IndexRange& range = access.ranges[position];
    std::int64_t row = (range.low - low) / pitch;
    std::int64_t column = (range.low - low) % pitch;
    for (const BoundedTerm& term : range.terms) {
      const std::int64_t reach = std::abs(term.coefficient) * term.maximum;
      (grid.isRowTerm(term) ? row : column) += grid.isRowTerm(term) ? reach / pitch : reach;
    }
    grid.rows = std::max(grid.rows, row + 1);
    grid.columns = std::max(grid.columns, column + 1);
  }
  return grid;
}

/// Takes the largest coefficient as the pitch, so that `base + row * 64 + column` needs no slots between its rows.
Grid gridOf(const LoopRegion& region, std::size_t position) {
  std::int64_t low = region.accesses[0].ranges[position].low;
  std::int64_t pitch = 1;
  for (const RegionAccess& access : region.accesses) {
    low = std::min(low, access.ranges[position].low);
    for (const BoundedTerm& term : access.ranges[position].terms) pitch = std::max(pitch, std::abs(term.coefficient));
  }
  const Grid grid = measure(region, position, low, pitch);
  return grid.columns <= pitch ? grid : measure(region, position, low, 1);
}

/// Adds an index to an access's slot, as the innermost dimension so far.
void addToSlot(RegionAccess& access, const IndexRange& range, const Grid& grid) {
  const std::int64_t size = grid.rows * grid.columns;
  access.firstSlot = access.firstSlot * size + grid.slots(range.low - grid.low);
  for (BoundedTerm& term : access.slotTerms) term.coefficient *= size;
  for (const BoundedTerm& term : range.terms) {
    if (term.maximum == 0) continue;
    const std::int64_t coefficient = grid.slots(term.coefficient);
    if (coefficient < 0) access.firstSlot -= coefficient * term.maximum;
    const auto same = std::ranges::find(access.slotTerms, term.symbol, &BoundedTerm::symbol);
    if (same == access.slotTerms.end()) {
      access.slotTerms.push_back({term.symbol, coefficient, term.maximum});
    } else {
      same->coefficient += coefficient;
    }
  }
}

ElementSet elementsOf(const RegionAccess& access) {
  std::int64_t lowest = access.firstSlot;
  ElementSet elements = 1;
  for (const BoundedTerm& term : access.slotTerms) {
    lowest += std::min<std::int64_t>(term.coefficient * term.maximum, 0);
    const ElementSet before = elements;
    for (std::int64_t i = 1; i <= term.maximum; ++i) elements |= before << (i * std::abs(term.coefficient));
  }
  return elements << lowest;
}

/// The address of the first access with each of its bounded symbols at zero.
std::optional<Rematerialization> findOrigin(const RegionAccess& first, const LoopScope& scope) {
  std::vector<Rematerialization::Substitution> atZero;
  for (const IndexRange& range : first.ranges) {
    for (const BoundedTerm& term : range.terms) {
      if (term.symbol.kind == Symbol::Value) {
        atZero.push_back({term.symbol.value, nullptr});
        continue;
      }
      for (const InductionVariable& counter : scope.indices.loop(term.symbol.value->asBlock()).inductionVariables) {
        atZero.push_back({counter.phi, counter.start});
      }
    }
  }
  const PointerPath path(first.instruction->operand(0));
  std::vector<Instruction*> wanted{path.root()};
  wanted.insert(wanted.end(), path.indices().begin(), path.indices().end());
  return Rematerialization::find(wanted, scope.invariants(), atZero);
}

}  // namespace

const char* layOut(LoopRegion& region, const LoopScope& scope) {
  if (!region.elementType) return "the loop accesses it in parts of different sizes";
  if (!region.elementType->isPlainData()) {
    return "its type cannot be kept in a local variable";
  }
  const RegionAccess& first = region.accesses[0];
  for (std::size_t position = 0; position < first.ranges.size(); ++position) {
    const Grid grid = gridOf(region, position);
    if (std::max(grid.rows, grid.columns) > kMostElements ||
        region.elementCount * grid.rows * grid.columns > kMostElements) {
      return "the part that the loop touches is too large";
    }
    region.elementCount *= grid.rows * grid.columns;
    if (grid.rows > 1) region.axes.push_back({position, grid.pitch, static_cast<std::uint32_t>(grid.rows)});
    if (grid.columns > 1) region.axes.push_back({position, 1, static_cast<std::uint32_t>(grid.columns)});
    region.originOffsets.push_back(grid.low - first.ranges[position].constant);
    for (RegionAccess& access : region.accesses) addToSlot(access, access.ranges[position], grid);
  }
  for (RegionAccess& access : region.accesses) access.elements = elementsOf(access);
  region.origin = findOrigin(first, scope);
  return region.origin ? nullptr : "its address cannot be computed before the loop";
}

}  // namespace spvopt
