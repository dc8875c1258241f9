#include "passes/storage/loops/address.hpp"

#include <algorithm>
#include <cstdlib>

namespace spvopt {
namespace {

/// Offsets within this distance of zero are equal modulo 2^32 only if they are equal.
constexpr std::int64_t kLargestOffset = 1 << 30;

bool isInvariant(const LoopScope& scope, Instruction* value) {
  return !scope.contains(*value) || Rematerialization::find({&value, 1}, scope.invariants());
}

bool isInvariant(const LoopScope& scope, Symbol symbol) {
  if (symbol.kind == Symbol::Iteration) return !scope.flow.contains(scope.edges.header, symbol.value->asBlock());
  return symbol.kind != Symbol::Value || isInvariant(scope, symbol.value);
}

std::optional<std::uint32_t> boundOf(const LoopScope& scope, Symbol symbol, const Block* block) {
  // What follows the loop's own counter is touched once, and so gains nothing.
  const bool isUsable = symbol.kind == Symbol::Iteration ? symbol.value != scope.edges.header &&
                                                               countingTest(scope.indices.loop(symbol.value->asBlock()))
                                                         : symbol.value->type()->isInt();
  return isUsable ? scope.indices.maximumAt(symbol, block) : std::nullopt;
}

std::optional<IndexRange> rangeOf(const LoopScope& scope, Instruction* index, const Block* block) {
  const std::optional<IndexForm> form = scope.indices.formOf(index);
  if (!form) {
    if (!isInvariant(scope, index)) return std::nullopt;
    return IndexRange{IndexForm(Symbol{Symbol::Value, 0, index})};
  }
  IndexRange range;
  for (const IndexForm::Term& term : form->terms()) {
    const std::span<const Symbol> factors = term.monomial.factors();
    if (factors.empty()) {
      range.low = range.high = range.constant = term.signedCoefficient();
    } else if (std::ranges::all_of(factors, [&](Symbol factor) { return isInvariant(scope, factor); })) {
      range.base = range.base + IndexForm(term);
    } else {
      const std::optional<std::uint32_t> maximum =
          factors.size() == 1 ? boundOf(scope, factors[0], block) : std::nullopt;
      if (!maximum) return std::nullopt;
      range.terms.push_back({factors[0], term.signedCoefficient(), *maximum});
      (term.signedCoefficient() < 0 ? range.low : range.high) += term.signedCoefficient() * *maximum;
    }
    if (range.low < -kLargestOffset || range.high > kLargestOffset) return std::nullopt;
  }
  return range;
}

bool picksDescriptor(const PointerPath& path) { return !path.indices().empty() && isDescriptorArray(*path.root()); }

}  // namespace

ScopedAddress::ScopedAddress(const LoopScope& scope, Instruction* pointer, const Block* block)
    : path(pointer), isBounded_(path.isExact() && path.root()->type()->isPointer() && isInvariant(scope, path.root())) {
  for (Instruction* index : path.indices()) {
    ranges.push_back(rangeOf(scope, index, block));
    isBounded_ &= ranges.back().has_value();
  }
  if (isBounded_ && picksDescriptor(path)) isBounded_ = ranges[0] && ranges[0]->terms.empty();
}

bool ScopedAddress::isApartFrom(const ScopedAddress& other, const Aliasing& aliasing) const {
  if (path.root() != other.path.root()) return !aliasing.mayShareMemory(path.root(), other.path.root());
  // Two descriptors may lead to one buffer, at different offsets.
  if (picksDescriptor(path) && (other.ranges.empty() || !isSameIndex(path.indices()[0], other.path.indices()[0]))) {
    return !aliasing.mayAlias(path.prefix(1), other.path);
  }
  for (std::size_t i = 0; i < std::min(ranges.size(), other.ranges.size()); ++i) {
    const std::optional<IndexRange>&own = ranges[i], &others = other.ranges[i];
    if (own && others && own->isApartFrom(*others)) return true;
  }
  return false;
}

}  // namespace spvopt
