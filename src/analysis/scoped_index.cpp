#include "analysis/scoped_index.hpp"

#include <algorithm>
#include <cstdlib>

namespace spvopt {

std::optional<ScopedIndex> splitIndex(const IndexForm& form, const std::function<bool(Symbol)>& isFixed,
                                      const std::function<std::optional<std::uint32_t>(Symbol)>& maximumOf) {
  ScopedIndex index{form};
  for (const Symbol& symbol : form.symbols()) {
    if (isFixed(symbol)) continue;
    IndexForm coefficient = form.factorOf(symbol);
    const std::optional<std::uint32_t> maximum = maximumOf(symbol);
    if (!maximum || !std::ranges::all_of(coefficient.symbols(), isFixed)) return std::nullopt;
    index.base = index.base.without(symbol);
    index.terms.push_back({symbol, std::move(coefficient), *maximum});
  }
  return index;
}

// The symbols can be read off the sum, like digits, if each stride exceeds what the smaller terms can add up to.
bool isInjective(std::span<const BoundedTerm> terms) {
  std::vector<std::pair<std::uint64_t, std::uint32_t>> digits;
  for (const BoundedTerm& term : terms) {
    if (term.maximum > 0) digits.emplace_back(std::abs(term.coefficient.asConstant().value_or(0)), term.maximum);
  }
  std::ranges::sort(digits);
  std::uint64_t span = 0;
  for (const auto& [stride, maximum] : digits) {
    if (stride <= span) return false;
    span += stride * maximum;
  }
  return span >> 32 == 0;
}

}  // namespace spvopt
