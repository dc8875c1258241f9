#include "passes/copy_to_workgroup/tile_contents.hpp"

#include <algorithm>

namespace spvopt::tiling {
namespace {

/// The longest array that is copied whole when its index cannot be analysed.
constexpr std::uint32_t kMaxWholeArray = 1 << 14;

bool canCopyWhole(const Level& level) {
  return level.kind == Level::FixedArray && level.index->type()->width() == 32 &&
         level.composite->memberCount() - 1 < kMaxWholeArray;
}

bool addAffineLevel(TileContents& contents, const Level& level, ScopedIndex index, Block* loop,
                    std::optional<std::uint32_t> lastIteration) {
  IndexForm advance;
  if (const auto trip = std::ranges::find(index.terms, Symbol::iterationOf(loop), &BoundedTerm::symbol);
      trip != index.terms.end()) {
    if (!lastIteration) return false;
    trip->maximum = *lastIteration;
    advance = trip->coefficient;
    std::rotate(trip, trip + 1, index.terms.end());
  }
  for (const BoundedTerm& term : index.terms) {
    if (!level.canVary() || term.maximum >= AccessRegion::kMaxExtent) return false;
  }
  if (canCopyWhole(level)) {
    AccessRegion alone;
    AccessRegion::Position unused;
    alone.addLevel(index, unused);
    if (alone.elementCount() > level.composite->memberCount()) return false;
  }
  if (level.canVary()) {
    contents.region.addLevel(index, contents.members[0]);
  } else {
    contents.region.origins.push_back(index.base);
  }
  contents.advances.push_back(std::move(advance));
  return true;
}

bool addWholeArray(TileContents& contents, const Level& level) {
  if (!canCopyWhole(level)) return false;
  const BoundedTerm anyElement{{Symbol::Value, 0, level.index}, IndexForm(1), level.composite->memberCount() - 1};
  contents.members[0].unboundedDimensions.push_back(contents.region.dimensions.size());
  contents.region.addLevel({{}, {anyElement}}, contents.members[0]);
  contents.advances.emplace_back();
  return true;
}

bool haveSameForm(const TileContents& a, const TileContents& b) {
  const auto sameLevel = [](const Level& x, const Level& y) { return x.kind == y.kind && x.composite == y.composite; };
  const auto sameStride = [](const auto& x, const auto& y) { return x.level == y.level && x.stride == y.stride; };
  return a.model().root == b.model().root && a.model().isWidenedLike(b.model()) &&
         std::ranges::equal(a.model().levels, b.model().levels, sameLevel) && a.advances == b.advances &&
         std::ranges::equal(a.region.dimensions, b.region.dimensions, sameStride);
}

}  // namespace

std::vector<Symbol> TileContents::fixedSymbols() const {
  std::vector<Symbol> symbols{{Symbol::Value, 0, model().root}};
  const auto add = [&](const IndexForm& form) { std::ranges::copy(form.symbols(), std::back_inserter(symbols)); };
  for (std::size_t level = 0; level < advances.size(); ++level) {
    add(region.origins[level]);
    add(advances[level]);
  }
  for (const AccessRegion::Dimension& dimension : region.dimensions) add(dimension.stride);
  return symbols;
}

bool TileContents::movesWithLoop() const { return !std::ranges::all_of(advances, &IndexForm::isZero); }

bool TileContents::isRead() const {
  return std::ranges::any_of(members, [](const Member& member) { return !member.access->isStore(); });
}

bool TileContents::isWritten() const {
  return std::ranges::any_of(members, [](const Member& member) { return member.access->isStore(); });
}

std::optional<TileContents> contentsFor(const ScopedAccess& access, Block* loop, std::uint32_t trips) {
  const std::optional<std::uint32_t> lastIteration = trips > 0 ? std::optional(trips - 1) : access.lastIteration;
  TileContents contents{.members = {{{}, access.access, &access}}};
  for (std::size_t i = 0; i < access.indices.size(); ++i) {
    const Level& level = access.access->levels[i];
    const std::optional<ScopedIndex>& index = access.indices[i];
    if (index && addAffineLevel(contents, level, *index, loop, lastIteration)) continue;
    if (!addWholeArray(contents, level)) return std::nullopt;
  }
  return contents;
}

bool unite(TileContents& contents, const TileContents& other, bool atAnyCost) {
  if (!haveSameForm(contents, other)) return false;
  using enum AccessRegion::Rounding;
  AccessRegion smallest;
  AccessRegion::Coordinates shift;
  for (const AccessRegion::Rounding rounding : {Nearest, Down, Up}) {
    const std::optional<AccessRegion::Coordinates> candidate = contents.region.locate(other.region, rounding);
    if (!candidate) return false;
    AccessRegion both = contents.region;
    both.include(other.region, *candidate);
    if (rounding != Nearest && both.elementCount() >= smallest.elementCount()) continue;
    smallest = std::move(both);
    shift = *candidate;
  }
  if (!atAnyCost && smallest.elementCount() > contents.region.elementCount() + other.region.elementCount())
    return false;
  contents.region = std::move(smallest);
  for (TileContents::Member member : other.members) {
    for (std::size_t i = 0; i < shift.size(); ++i) member.start[i] += shift[i];
    contents.members.push_back(std::move(member));
  }
  return true;
}

}  // namespace spvopt::tiling
