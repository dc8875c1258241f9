#include "spv-fuzz/affine/affine_sum.hpp"

#include <algorithm>

namespace spvopt::fuzz {
namespace {

/// Returns the sum with each variable at its first value, as a signed number.
int64_t firstValue(const AffineSum& sum, size_t c) {
  auto value = static_cast<uint32_t>(sum.offset[c]);
  for (const auto& [variable, factor] : sum.terms)
    value += static_cast<uint32_t>(factor[c]) * static_cast<uint32_t>(variable.first[c]);
  return static_cast<int32_t>(value);
}

/// `positionsOf` returns the interval of n for a variable.
template <class PositionsOf>
Interval boundsOf(const AffineSum& sum, size_t c, PositionsOf positionsOf) {
  Interval bounds{firstValue(sum, c), firstValue(sum, c)};
  for (const auto& [variable, factor] : sum.terms) {
    const Interval positions = positionsOf(variable, std::max<int64_t>(variable.count[c], 1));
    const int64_t stride = factor[c] * variable.step[c];
    bounds.low += stride * (stride < 0 ? positions.high : positions.low);
    bounds.high += stride * (stride < 0 ? positions.low : positions.high);
  }
  return bounds;
}

}  // namespace

Interval AffineSum::range(size_t c) const {
  return boundsOf(*this, c, [](const Variable&, int64_t count) { return Interval{0, count - 1}; });
}

Interval AffineSum::randomBox(size_t c, Random& random) const {
  return boundsOf(*this, c, [&](const Variable& variable, int64_t count) {
    const int64_t granule = variable.granule;
    const int64_t whole = count / granule;
    if (whole == 0) return Interval{0, count - 1};
    if (variable.kind == Variable::Kind::Counter)
      return Interval{0, (random.percent(50) ? whole * granule : count) - 1};
    const int64_t first = random.below(whole) * granule;
    return Interval{first, first + granule - 1};
  });
}

void AffineSum::startAtZero() {
  for (size_t c = 0; c < offset.size(); ++c) offset[c] -= range(c).low;
}

void AffineSum::overflow(size_t c, Random& random) {
  if (terms.empty()) return;
  constexpr int64_t kModulus = int64_t{1} << 32;
  const int64_t first = firstValue(*this, c);
  auto& [variable, factor] = terms[random.below(terms.size())];
  const int64_t granule = variable.granule;
  const int64_t count = variable.count[c];
  const int64_t steps = std::max<int64_t>(
      random.pick(std::array<int64_t, 6>{granule - 1, granule, count - 1, count / granule * granule - 1, 2, 4}), 2);
  const int64_t period = random.percent(75) ? kModulus : kModulus / 2;
  factor[c] = (period + steps - 1) / steps;
  if (random.percent(25)) factor[c] = -factor[c];
  offset[c] += first - firstValue(*this, c);
}

std::string AffineSum::text(Kernel& kernel) const {
  const bool isSigned = kernel.random.percent(30);
  const auto converted = [&](const std::string& value) { return isSigned ? "int(" + value + ")" : value; };
  std::string result;
  for (const auto& [variable, factor] : terms) {
    const bool isSmall = std::ranges::all_of(factor, [](int64_t value) { return std::abs(value) <= 2; });
    result += converted(variable.text) + " * " + converted(kernel.number(factor, isSmall ? 3 : 70)) + " + ";
  }
  return "uint(" + result + converted(kernel.number(offset, 10)) + ")";
}

}  // namespace spvopt::fuzz
