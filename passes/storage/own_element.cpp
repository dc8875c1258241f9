#include "passes/storage/own_element.hpp"

#include <algorithm>
#include <cstdlib>

namespace spvopt {
namespace {

/// Stands for every load of LocalInvocationIndex where the workgroup size is not known.
constexpr Symbol kInvocationIndex{Symbol::LocalId, 3};

bool isInvocationIndex(Symbol symbol) {
  return symbol.kind == Symbol::Value && symbol.value->is(Op::Load) &&
         builtInOf(symbol.value->operand(0)) == BuiltIn::LocalInvocationIndex;
}

}  // namespace

// Nothing unless it is a sum of a constant and multiples of local ids.
std::optional<IndexForm> OwnElements::invocationForm(Instruction* index) {
  const std::optional<IndexForm> form = indices_.formOf(index);
  if (!form) return std::nullopt;
  IndexForm sum;
  for (const IndexForm::Term& term : form->terms()) {
    const std::span<const Symbol> factors = term.monomial.factors();
    if (factors.size() == 1 && isInvocationIndex(factors[0])) {
      sum = sum + IndexForm(kInvocationIndex) * term.signedCoefficient();
    } else if (factors.empty() || (factors.size() == 1 && factors[0].kind == Symbol::LocalId)) {
      sum = sum + IndexForm(term);
    } else {
      return std::nullopt;
    }
  }
  return sum;
}

// The ids can be read off the sum if each coefficient exceeds what all the smaller terms can add up to.
OwnElements::Axes OwnElements::axesToldBy(const IndexForm& form) const {
  std::vector<std::pair<std::int64_t, std::uint32_t>> strides;
  for (const Symbol symbol : form.symbols())
    strides.emplace_back(std::abs(form.coefficient(Monomial(symbol))), symbol.lane);
  if (!size_) {
    if (strides.size() != 1 || strides[0].first != 1) return 0;
    return strides[0].second == kInvocationIndex.lane ? kAllAxes : 1U << strides[0].second;
  }
  std::ranges::sort(strides);
  Axes told = 0;
  std::int64_t span = 0;
  for (const auto& [stride, axis] : strides) {
    if (axis == kInvocationIndex.lane || stride <= span) return 0;
    span += stride * (size_->axes[axis] - 1);
    told |= 1U << axis;
  }
  return span >> 32 == 0 ? told : 0;
}

OwnElements::Axes OwnElements::axesOfLengthOne() const {
  Axes axes = 0;
  for (std::uint32_t axis = 0; size_ && axis < 3; ++axis) axes |= size_->axes[axis] == 1 ? 1U << axis : 0;
  return axes;
}

bool OwnElements::isOwn(const PointerPath& path) {
  Axes told = axesOfLengthOne();
  for (Instruction* index : path.indices()) {
    if (const std::optional<IndexForm> form = invocationForm(index)) told |= axesToldBy(*form);
  }
  return told == kAllAxes;
}

std::optional<std::size_t> OwnElements::depthOf(std::span<const GlobalUses::Use> uses) {
  Axes told = axesOfLengthOne();
  std::vector<IndexForm> own;
  for (const auto& [user, operand] : uses) {
    if (derivesPointer(*user)) continue;
    const PointerPath path(user->operand(operand));
    if (!path.isExact() || !path.isInVariable()) return std::nullopt;
    for (std::size_t i = 0; i < own.size() || told != kAllAxes; ++i) {
      const std::optional<IndexForm> form =
          i < path.indices().size() ? invocationForm(path.indices()[i]) : std::nullopt;
      if (!form || (i < own.size() && *form != own[i])) return std::nullopt;
      if (i < own.size()) continue;
      own.push_back(*form);
      told |= axesToldBy(*form);
    }
  }
  return told == kAllAxes ? std::optional(own.size()) : std::nullopt;
}

}  // namespace spvopt
