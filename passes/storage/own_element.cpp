#include "passes/storage/own_element.hpp"

#include <algorithm>

#include "analysis/scoped_index.hpp"

namespace spvopt {

// Returns nullopt unless the index depends on local invocation ids alone.
std::optional<IndexForm> OwnElements::invocationForm(Instruction* index) {
  const std::optional<IndexForm> form = indices_.formOf(index);
  const auto isLocalId = [](Symbol symbol) { return symbol.kind == Symbol::LocalId; };
  return form && std::ranges::all_of(form->symbols(), isLocalId) ? form : std::nullopt;
}

// Returns the axes along which invocations that have the same index also have the same id.
OwnElements::Axes OwnElements::axesDeterminedBy(const IndexForm& form) const {
  const auto lastId = [&](Symbol id) { return indices_.size() ? indices_.size()->axes[id.lane] - 1 : ~0U; };
  const std::optional<ScopedIndex> index = splitIndex(
      form, [](Symbol) { return false; }, lastId);
  if (!index || !isInjective(index->terms)) return 0;
  Axes axes = 0;
  for (const Symbol id : form.symbols()) axes |= id.lane == Symbol::kAllAxes ? kAllAxes : 1U << id.lane;
  return axes;
}

OwnElements::Axes OwnElements::axesOfLengthOne() const {
  Axes axes = 0;
  for (std::uint32_t axis = 0; indices_.size() && axis < 3; ++axis)
    axes |= indices_.size()->axes[axis] == 1 ? 1U << axis : 0;
  return axes;
}

bool OwnElements::isOwn(const PointerPath& path) {
  Axes determined = axesOfLengthOne();
  for (Instruction* index : path.indices()) {
    if (const std::optional<IndexForm> form = invocationForm(index)) determined |= axesDeterminedBy(*form);
  }
  return determined == kAllAxes;
}

std::optional<std::size_t> OwnElements::depthOf(std::span<const GlobalUses::Use> uses) {
  Axes determined = axesOfLengthOne();
  std::vector<IndexForm> own;
  for (const auto& [user, operand] : uses) {
    if (derivesPointer(*user)) continue;
    const PointerPath path(user->operand(operand));
    if (!path.isExact() || !path.isInVariable()) return std::nullopt;
    for (std::size_t i = 0; i < own.size() || determined != kAllAxes; ++i) {
      const std::optional<IndexForm> form =
          i < path.indices().size() ? invocationForm(path.indices()[i]) : std::nullopt;
      if (!form || (i < own.size() && *form != own[i])) return std::nullopt;
      if (i < own.size()) continue;
      own.push_back(*form);
      determined |= axesDeterminedBy(*form);
    }
  }
  return determined == kAllAxes ? std::optional(own.size()) : std::nullopt;
}

}  // namespace spvopt
