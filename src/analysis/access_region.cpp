#include "analysis/access_region.hpp"

#include <algorithm>
#include <numeric>

#include "analysis/aliasing.hpp"
#include "ir/bits.hpp"

namespace spvopt {
namespace {

using Rounding = AccessRegion::Rounding;

/// A term whose coefficient is written as `factor * unit`, with a unit that has no common divisor and no sign.
struct ScaledTerm {
  IndexForm unit;
  std::int64_t factor;
  const BoundedTerm* term;
};

ScaledTerm scaled(const BoundedTerm& term) {
  std::int64_t factor = 0;
  for (const IndexForm::Term& part : term.coefficient.terms()) factor = std::gcd(factor, part.signedCoefficient());
  if (term.coefficient.terms().back().signedCoefficient() < 0) factor = -factor;
  IndexForm unit;
  for (const IndexForm::Term& part : term.coefficient.terms()) {
    unit = unit + IndexForm({part.monomial, static_cast<std::uint32_t>(part.signedCoefficient() / factor)});
  }
  return {unit, factor, &term};
}

/// Run-time units come first, and then large factors.
bool isOuter(const ScaledTerm& a, const ScaledTerm& b) {
  const auto isBefore = [](const IndexForm::Term& left, const IndexForm::Term& right) {
    return left.monomial != right.monomial ? right.monomial < left.monomial : left.coefficient > right.coefficient;
  };
  if (a.unit == b.unit) return std::abs(a.factor) > std::abs(b.factor);
  return std::lexicographical_compare(a.unit.terms().rbegin(), a.unit.terms().rend(), b.unit.terms().rbegin(),
                                      b.unit.terms().rend(), isBefore);
}

/// Terms that share a dimension, whose stride is `scale * unit`.
struct Group {
  std::vector<ScaledTerm> parts;
  std::int64_t scale;
  /// The distance from the first to the last index, in units.
  std::int64_t span;

  /// Takes `next` in if one dimension needs fewer elements than two would.
  bool absorb(const ScaledTerm& next) {
    constexpr std::int64_t kShortRow = 32;
    const std::int64_t newScale = std::gcd(scale, next.factor);
    const std::int64_t newSpan = span + std::abs(next.factor) * next.term->maximum;
    const std::int64_t together = newSpan / newScale + 1;
    const std::int64_t row = span / scale + 1;
    const std::int64_t apart = row * (next.term->maximum + 1);
    if (next.unit != parts[0].unit || together > std::min(apart, AccessRegion::kMaxExtent)) return false;
    if (together == apart && row >= kShortRow) return false;
    parts.push_back(next);
    scale = newScale;
    span = newSpan;
    return true;
  }
};

/// Returns the dimensions that the terms fall into, from the outermost to the innermost.
std::vector<Group> groupsOf(const std::vector<BoundedTerm>& terms) {
  std::vector<ScaledTerm> parts;
  for (const BoundedTerm& term : terms) {
    if (term.maximum > 0) parts.push_back(scaled(term));
  }
  std::stable_sort(parts.begin(), parts.end(), isOuter);
  std::vector<Group> groups;
  for (auto part = parts.rbegin(); part != parts.rend(); ++part) {
    if (!groups.empty() && groups.back().absorb(*part)) continue;
    groups.push_back({{*part}, std::abs(part->factor), std::abs(part->factor) * part->term->maximum});
  }
  std::reverse(groups.begin(), groups.end());
  return groups;
}

std::int64_t quotient(std::int64_t dividend, std::int64_t divisor, Rounding rounding) {
  if (divisor < 0) return quotient(-dividend, -divisor, rounding);
  if (rounding != Rounding::Down) dividend += rounding == Rounding::Up ? divisor - 1 : (divisor - 1) / 2;
  return dividend / divisor - (dividend % divisor < 0 ? 1 : 0);
}

void addDimension(AccessRegion& region, IndexForm stride, AccessRegion::Position& position) {
  region.dimensions.push_back({region.origins.size(), std::move(stride)});
  position.start.push_back(0);
}

void addStep(AccessRegion& region, const AccessRegion::Step& step, AccessRegion::Position& position) {
  if (step.maximum == 0) return;
  AccessRegion::Dimension& dimension = region.dimensions[step.dimension];
  (step.factor < 0 ? dimension.low : dimension.high) += step.factor * step.maximum;
  position.steps.push_back(step);
}

}  // namespace

void AccessRegion::addLevel(const ScopedIndex& index, Position& position) {
  const std::vector<Group> groups = groupsOf(index.terms);
  for (const Group& group : groups) {
    addDimension(*this, group.parts[0].unit * group.scale, position);
    for (const ScaledTerm& part : group.parts) {
      addStep(*this, {dimensions.size() - 1, part.term->symbol, part.factor / group.scale, part.term->maximum},
              position);
    }
  }
  // Constant offsets between accesses need a dimension too.
  if (groups.empty() || dimensions.back().stride != IndexForm(1)) addDimension(*this, IndexForm(1), position);
  origins.push_back(index.base);
}

void AccessRegion::addLevel(const ScopedIndex& index, std::int64_t pitch, Position& position) {
  const std::size_t rows = dimensions.size();
  addDimension(*this, IndexForm(pitch), position);
  if (pitch > 1) addDimension(*this, IndexForm(1), position);
  for (const BoundedTerm& term : index.terms) {
    const std::int64_t factor = term.coefficient.coefficient({});
    const bool isRow = factor % pitch == 0;
    addStep(*this, {isRow ? rows : rows + 1, term.symbol, isRow ? factor / pitch : factor, term.maximum}, position);
  }
  origins.push_back(index.base);
}

std::optional<AccessRegion::Coordinates> AccessRegion::locate(const AccessRegion& other, Rounding rounding) const {
  std::vector<IndexForm> distances;
  for (std::size_t level = 0; level < origins.size(); ++level)
    distances.push_back(other.origins[level] - origins[level]);
  Coordinates shift;
  for (const Dimension& dimension : dimensions) {
    IndexForm& distance = distances[dimension.level];
    const IndexForm::Term& leading = dimension.stride.terms().back();
    shift.push_back(quotient(distance.coefficient(leading.monomial), leading.signedCoefficient(), rounding));
    distance = distance - dimension.stride * shift.back();
  }
  return std::ranges::all_of(distances, &IndexForm::isZero) ? std::optional(shift) : std::nullopt;
}

void AccessRegion::include(const AccessRegion& other, const Coordinates& shift) {
  for (std::size_t i = 0; i < dimensions.size(); ++i) {
    dimensions[i].low = std::min(dimensions[i].low, other.dimensions[i].low + shift[i]);
    dimensions[i].high = std::max(dimensions[i].high, other.dimensions[i].high + shift[i]);
  }
}

double AccessRegion::elementCount() const {
  double count = 1;
  for (const Dimension& dimension : dimensions) count *= static_cast<double>(dimension.extent());
  return count;
}

std::vector<std::uint32_t> AccessRegion::shape() const {
  std::vector<std::uint32_t> extents;
  for (const Dimension& dimension : dimensions) {
    if (dimension.extent() > 1) extents.push_back(static_cast<std::uint32_t>(dimension.extent()));
  }
  return extents;
}

ScopedIndex AccessRegion::indexAt(std::size_t level) const {
  ScopedIndex index{origins[level]};
  for (const Dimension& dimension : dimensions) {
    if (dimension.level != level) continue;
    index.base = index.base + dimension.stride * dimension.low;
    const std::int64_t last = std::min<std::int64_t>(dimension.extent() - 1, onesOf(32));
    index.terms.push_back({{}, dimension.stride, static_cast<std::uint32_t>(last)});
  }
  return index;
}

std::optional<std::pair<std::int64_t, std::int64_t>> AccessRegion::offsetsAt(std::size_t level) const {
  std::pair<std::int64_t, std::int64_t> offsets;
  for (const Dimension& dimension : dimensions) {
    if (dimension.level != level) continue;
    const std::int64_t stride = dimension.stride.asConstant().value_or(0);
    if (stride <= 0) return std::nullopt;
    offsets.first += stride * dimension.low;
    offsets.second += stride * dimension.high;
  }
  return offsets;
}

bool AccessRegion::isInjective() const {
  for (std::size_t level = 0; level < origins.size(); ++level) {
    if (!spvopt::isInjective(indexAt(level).terms)) return false;
  }
  return true;
}

bool AccessRegion::isDisjointFrom(const AccessRegion& other) const {
  for (std::size_t level = 0; level < std::min(origins.size(), other.origins.size()); ++level) {
    const std::optional<std::int64_t> distance = origins[level].distanceTo(other.origins[level]);
    const auto own = offsetsAt(level);
    const auto others = other.offsetsAt(level);
    if (!distance || !own || !others) continue;
    // Two indices are equal only if their difference is a multiple of 2^32.
    const std::int64_t least = *distance + others->first - own->second;
    const std::int64_t greatest = *distance + others->second - own->first;
    if ((least - 1) >> 32 == greatest >> 32) return true;
  }
  return false;
}

bool areDisjoint(const PointerPath& a, const PointerPath& b, AffineIndices& indices) {
  for (std::size_t i = 0; a.root() == b.root() && i < std::min(a.indices().size(), b.indices().size()); ++i) {
    // Two descriptors may lead to the same memory, at any offsets.
    if (indices.differByConstant(a.indices()[i], b.indices()[i])) return i > 0 || !isDescriptorArray(*a.root());
    if (!isSameIndex(a.indices()[i], b.indices()[i])) break;
  }
  return false;
}

}  // namespace spvopt
