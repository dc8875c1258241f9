#pragma once

#include <functional>

#include "analysis/index_form.hpp"

namespace spvopt {

/// `coefficient * symbol`, where the coefficient is fixed in a scope and the symbol varies from 0 to `maximum`.
struct BoundedTerm {
  Symbol symbol;
  IndexForm coefficient;
  std::uint32_t maximum;

  friend bool operator==(const BoundedTerm&, const BoundedTerm&) = default;
};

/// An affine index as a scope sees it: a base that is fixed there, plus terms that vary within bounds. A scope may be
/// the trips of a loop, the invocations of a workgroup, or both.
struct ScopedIndex {
  IndexForm base;
  std::vector<BoundedTerm> terms;

  friend bool operator==(const ScopedIndex&, const ScopedIndex&) = default;
};

/// Returns nullopt if a symbol that is not fixed has no maximum, or is multiplied by another such symbol.
std::optional<ScopedIndex> splitIndex(const IndexForm& form, const std::function<bool(Symbol)>& isFixed,
                                      const std::function<std::optional<std::uint32_t>(Symbol)>& maximumOf);

/// Whether different values of the symbols surely give different sums, modulo 2^32.
bool isInjective(std::span<const BoundedTerm> terms);

}  // namespace spvopt
