#include "passes/copy_to_workgroup/region.hpp"

#include <algorithm>
#include <numeric>

namespace spvopt::tiling {
namespace {

/// No workgroup memory is this large, and it keeps the arithmetic on extents far from overflow.
constexpr std::int64_t kLongestExtent = 1 << 24;
/// The longest array that is copied whole when its index cannot be analysed.
constexpr std::uint32_t kLongestWholeArray = 1 << 14;

/// A variation whose coefficient is written as `factor * unit`, with a unit that has no common divisor and no sign.
struct Scaled {
  IndexForm unit;
  std::int64_t factor;
  const Variation* variation;
};

Scaled scaled(const Variation& variation) {
  std::int64_t factor = 0;
  for (const IndexForm::Term& term : variation.coefficient.terms()) factor = std::gcd(factor, term.signedCoefficient());
  if (variation.coefficient.terms().back().signedCoefficient() < 0) factor = -factor;
  IndexForm unit;
  for (const IndexForm::Term& term : variation.coefficient.terms()) {
    unit = unit + IndexForm({term.monomial, static_cast<std::uint32_t>(term.signedCoefficient() / factor)});
  }
  return {unit, factor, &variation};
}

/// Run-time units come first, and then large factors.
bool isOuter(const Scaled& a, const Scaled& b) {
  const auto isBefore = [](const IndexForm::Term& left, const IndexForm::Term& right) {
    return left.monomial != right.monomial ? right.monomial < left.monomial : left.coefficient > right.coefficient;
  };
  if (a.unit == b.unit) return std::abs(a.factor) > std::abs(b.factor);
  return std::lexicographical_compare(a.unit.terms().rbegin(), a.unit.terms().rend(), b.unit.terms().rbegin(),
                                      b.unit.terms().rend(), isBefore);
}

/// Variations that share a dimension, whose stride is `scale * unit`.
struct Group {
  std::vector<Scaled> parts;
  std::int64_t scale;
  /// The distance from the first to the last index, in units.
  std::int64_t span;

  /// `x + i` makes one dimension, and `128 * row + i` two.
  bool absorb(const Scaled& next) {
    constexpr std::int64_t kShortRow = 32;
    const std::int64_t newScale = std::gcd(scale, next.factor);
    const std::int64_t newSpan = span + std::abs(next.factor) * next.variation->maximum;
    const std::int64_t together = newSpan / newScale + 1;
    const std::int64_t row = span / scale + 1;
    const std::int64_t apart = row * (next.variation->maximum + 1);
    if (next.unit != parts[0].unit || together > std::min(apart, kLongestExtent)) return false;
    if (together == apart && row >= kShortRow) return false;
    parts.push_back(next);
    scale = newScale;
    span = newSpan;
    return true;
  }
};

/// From the outermost to the innermost.
std::vector<Group> groupsOf(const std::vector<Variation>& variations) {
  std::vector<Scaled> parts;
  for (const Variation& variation : variations) {
    if (variation.maximum > 0 && !variation.coefficient.isZero()) parts.push_back(scaled(variation));
  }
  std::stable_sort(parts.begin(), parts.end(), isOuter);
  std::vector<Group> groups;
  for (auto part = parts.rbegin(); part != parts.rend(); ++part) {
    if (!groups.empty() && groups.back().absorb(*part)) continue;
    groups.push_back({{*part}, std::abs(part->factor), std::abs(part->factor) * part->variation->maximum});
  }
  std::reverse(groups.begin(), groups.end());
  return groups;
}

class RegionBuilder {
 public:
  explicit RegionBuilder(const Footprint& footprint) { region_.members.push_back({footprint.access, footprint.runs}); }

  /// `variations` hold that of the scope's loop too.
  bool addAffine(const Level& level, const AffineIndex& index, const std::vector<Variation>& variations) {
    for (const Variation& variation : variations) {
      if (!level.canVary() || variation.maximum >= kLongestExtent) return false;
    }
    const std::vector<Group> groups = groupsOf(variations);
    double count = 1;
    for (const Group& group : groups) count *= static_cast<double>(group.span) / static_cast<double>(group.scale) + 1;
    if (canCopyWhole(level) && count > level.composite->memberCount()) return false;

    for (const Group& group : groups) addDimension(group);
    // Constant offsets between accesses need a dimension too.
    const IndexForm one(1);
    if (level.canVary() && (groups.empty() || region_.dimensions.back().stride != one)) addDimension(one);
    region_.levels.push_back({index.origin, index.advance});
    return true;
  }

  bool addWholeArray(const Level& level) {
    if (!canCopyWhole(level)) return false;
    const std::uint32_t last = level.composite->memberCount() - 1;
    addDimension(IndexForm(1));
    addStep({Symbol::Value, 0, level.index}, 1, last).needsClamp = true;
    region_.levels.emplace_back();
    return true;
  }

  Region finish() && {
    region_.members[0].start.resize(region_.dimensions.size());
    return std::move(region_);
  }

 private:
  static bool canCopyWhole(const Level& level) {
    return level.kind == Level::FixedArray && level.index->type()->width() == 32 &&
           level.composite->memberCount() - 1 < kLongestWholeArray;
  }

  void addDimension(const IndexForm& stride) { region_.dimensions.push_back({region_.levels.size(), stride}); }

  void addDimension(const Group& group) {
    addDimension(group.parts[0].unit * group.scale);
    for (const Scaled& part : group.parts) {
      addStep(part.variation->variable, part.factor / group.scale, part.variation->maximum);
    }
  }

  Region::Step& addStep(Symbol variable, std::int64_t factor, std::uint32_t maximum) {
    Region::Dimension& dimension = region_.dimensions.back();
    (factor < 0 ? dimension.low : dimension.high) += factor * maximum;
    return region_.members[0].steps.emplace_back(
        Region::Step{region_.dimensions.size() - 1, variable, factor, maximum});
  }

  Region region_;
};

bool haveSameForm(const Region& a, const Region& b) {
  const auto sameLevel = [](const Level& x, const Level& y) { return x.kind == y.kind && x.composite == y.composite; };
  const auto sameAdvance = [](const Region::Origin& x, const Region::Origin& y) { return x.advance == y.advance; };
  const auto sameStride = [](const Region::Dimension& x, const Region::Dimension& y) {
    return x.level == y.level && x.stride == y.stride;
  };
  return a.model().root == b.model().root && std::ranges::equal(a.model().levels, b.model().levels, sameLevel) &&
         std::ranges::equal(a.levels, b.levels, sameAdvance) &&
         std::ranges::equal(a.dimensions, b.dimensions, sameStride);
}

enum class Rounding : std::uint8_t { Nearest, Down, Up };

std::int64_t quotient(std::int64_t dividend, std::int64_t divisor, Rounding rounding) {
  if (divisor < 0) return quotient(-dividend, -divisor, rounding);
  if (rounding != Rounding::Down) dividend += rounding == Rounding::Up ? divisor - 1 : (divisor - 1) / 2;
  return dividend / divisor - (dividend % divisor < 0 ? 1 : 0);
}

/// The coordinates of the origin of `other` in `region`.
std::optional<std::vector<std::int64_t>> shiftBetween(const Region& region, const Region& other, Rounding rounding) {
  std::vector<IndexForm> distances;
  for (std::size_t level = 0; level < region.levels.size(); ++level) {
    distances.push_back(other.levels[level].origin - region.levels[level].origin);
  }
  std::vector<std::int64_t> shift;
  for (const Region::Dimension& dimension : region.dimensions) {
    IndexForm& distance = distances[dimension.level];
    const IndexForm::Term& leading = dimension.stride.terms().back();
    shift.push_back(quotient(distance.coefficient(leading.monomial), leading.signedCoefficient(), rounding));
    distance = distance - dimension.stride * shift.back();
  }
  const bool isExact = std::ranges::all_of(distances, &IndexForm::isZero);
  return isExact ? std::optional(shift) : std::nullopt;
}

std::vector<Region::Dimension> boxAround(const Region& region, const Region& other,
                                         std::span<const std::int64_t> shift) {
  std::vector<Region::Dimension> box = region.dimensions;
  for (std::size_t i = 0; i < box.size(); ++i) {
    box[i].low = std::min(box[i].low, other.dimensions[i].low + shift[i]);
    box[i].high = std::max(box[i].high, other.dimensions[i].high + shift[i]);
  }
  return box;
}

double volumeOf(const std::vector<Region::Dimension>& dimensions) {
  double volume = 1;
  for (const Region::Dimension& dimension : dimensions) volume *= static_cast<double>(dimension.extent());
  return volume;
}

}  // namespace

double Region::elementCount() const { return volumeOf(dimensions); }

std::vector<Symbol> Region::fixedSymbols() const {
  std::vector<Symbol> symbols;
  const auto add = [&](const IndexForm& form) { std::ranges::copy(form.symbols(), std::back_inserter(symbols)); };
  for (const Origin& level : levels) {
    add(level.origin);
    add(level.advance);
  }
  for (const Dimension& dimension : dimensions) add(dimension.stride);
  return symbols;
}

bool Region::advances() const {
  return std::ranges::any_of(levels, [](const Origin& level) { return !level.advance.isZero(); });
}

bool Region::isRead() const {
  return std::ranges::any_of(members, [](const Member& member) { return !member.access->isStore(); });
}

bool Region::isWritten() const {
  return std::ranges::any_of(members, [](const Member& member) { return member.access->isStore(); });
}

std::optional<Region> regionOf(const Footprint& footprint, Block* loop, std::uint32_t trips) {
  const std::optional<std::uint32_t> lastIteration = trips > 0 ? std::optional(trips - 1) : footprint.lastIteration;
  RegionBuilder builder(footprint);
  const auto addAffine = [&](const Level& level, const std::optional<AffineIndex>& index) {
    if (!index) return false;
    if (index->advance.isZero()) return builder.addAffine(level, *index, index->variations);
    if (!lastIteration) return false;
    std::vector<Variation> variations = index->variations;
    variations.push_back({Symbol::iterationOf(loop), index->advance, *lastIteration});
    return builder.addAffine(level, *index, variations);
  };
  for (std::size_t i = 0; i < footprint.indices.size(); ++i) {
    const Level& level = footprint.access->levels[i];
    if (!addAffine(level, footprint.indices[i]) && !builder.addWholeArray(level)) return std::nullopt;
  }
  return std::move(builder).finish();
}

bool unite(Region& region, const Region& other, bool atAnyCost) {
  if (!haveSameForm(region, other)) return false;
  // With a constant pitch, an offset may be a few columns to the right, or a row down and some to the left.
  std::vector<Region::Dimension> box;
  std::vector<std::int64_t> shift;
  for (const Rounding rounding : {Rounding::Nearest, Rounding::Down, Rounding::Up}) {
    const std::optional<std::vector<std::int64_t>> candidate = shiftBetween(region, other, rounding);
    if (!candidate) return false;
    std::vector<Region::Dimension> both = boxAround(region, other, *candidate);
    if (rounding != Rounding::Nearest && volumeOf(both) >= volumeOf(box)) continue;
    box = std::move(both);
    shift = *candidate;
  }
  if (!atAnyCost && volumeOf(box) > region.elementCount() + other.elementCount()) return false;
  region.dimensions = std::move(box);
  for (Region::Member member : other.members) {
    for (std::size_t i = 0; i < member.start.size(); ++i) member.start[i] += shift[i];
    region.members.push_back(std::move(member));
  }
  return true;
}

}  // namespace spvopt::tiling
