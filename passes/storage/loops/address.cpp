#include "passes/storage/loops/address.hpp"

#include <algorithm>

#include "ir/constants.hpp"

namespace spvopt {
namespace {

bool isInvariant(const LoopScope& scope, Instruction* value) {
  return !scope.contains(*value) || Rematerialization::find({&value, 1}, scope.invariants());
}

bool isInvariant(const LoopScope& scope, Symbol symbol) {
  if (symbol.kind == Symbol::Iteration) return !scope.flow.contains(scope.edges.header, symbol.value->asBlock());
  return symbol.kind != Symbol::Value || isInvariant(scope, symbol.value);
}

/// What follows the loop's own counter is touched once, and so gains nothing.
bool countsInnerLoop(const LoopScope& scope, Symbol symbol) {
  return symbol.kind == Symbol::Iteration && symbol.value != scope.edges.header &&
         countingTest(scope.indices.loop(symbol.value->asBlock()));
}

std::optional<ScopedIndex> splitInLoop(const LoopScope& scope, ValueRanges& ranges, const IndexForm& form,
                                       const Block* block) {
  const auto maximumOf = [&](Symbol symbol) -> std::optional<std::uint32_t> {
    const bool isUsable =
        symbol.kind == Symbol::Iteration ? countsInnerLoop(scope, symbol) : symbol.value->type()->isInt();
    if (!isUsable || !form.factorOf(symbol).asConstant()) return std::nullopt;
    const std::optional<std::uint32_t> maximum = ranges.maximumIn(block, symbol);
    return maximum < AccessRegion::kMaxExtent ? maximum : std::nullopt;
  };
  return splitIndex(
      form, [&](Symbol symbol) { return isInvariant(scope, symbol); }, maximumOf);
}

/// Whether `value` is computed from a phi of the loop's header, or of an inner loop whose trips are not counted.
bool followsUncountedLoop(const LoopScope& scope, const Instruction& value, int& stepsLeft) {
  if (!scope.contains(value) || --stepsLeft < 0) return false;
  if (value.is(Op::Phi))
    return value.block()->isLoopHeader() && !countsInnerLoop(scope, Symbol::iterationOf(value.block()));
  if (!value.is(Op::IAdd, Op::ISub, Op::IMul, Op::UDiv, Op::UMod, Op::Bitcast)) return false;
  for (const Instruction* operand : value.values()) {
    if (followsUncountedLoop(scope, *operand, stepsLeft)) return true;
  }
  return false;
}

bool picksDescriptor(const PointerPath& path) { return !path.indices().empty() && isDescriptorArray(*path.root()); }

}  // namespace

bool movesOnlyWithCountedLoops(const LoopScope& scope, const PointerPath& path) {
  // Most indices follow the loop's counter, which shows without their forms.
  constexpr int kMaxSteps = 32;
  int stepsLeft = kMaxSteps;
  for (const Instruction* index : path.indices()) {
    if (followsUncountedLoop(scope, *index, stepsLeft)) return false;
  }
  std::vector<Symbol> symbols;
  for (Instruction* index : path.indices()) {
    const std::optional<IndexForm> form = isConstant(index) ? std::nullopt : scope.indices.formOf(index);
    if (form) std::ranges::copy(form->symbols(), std::back_inserter(symbols));
  }
  // Counters are the cheaper to judge.
  std::partition(symbols.begin(), symbols.end(), [](Symbol symbol) { return symbol.kind == Symbol::Iteration; });
  return std::ranges::all_of(
      symbols, [&](Symbol symbol) { return countsInnerLoop(scope, symbol) || isInvariant(scope, symbol); });
}

Instruction* RowPitch::valueAs(Builder& builder, Instruction* copy, Type* type) const {
  Instruction* scalar = copy->type()->isVector() ? builder.extract(copy, symbol.lane) : copy;
  return scalar->type() == type ? scalar : builder.emit(Op::Bitcast, type, {scalar});
}

LoopAddress::LoopAddress(const LoopScope& scope, ValueRanges& ranges, const Instruction& access,
                         std::optional<RowPitch> rowPitch)
    : path(access.operand(0)),
      isBounded(path.isExact() && path.root()->type()->isPointer() && isInvariant(scope, path.root())) {
  if (rowPitch && rowPitch->root == path.root()) pitch = rowPitch;
  AccessRegion::Position unused;
  const auto addLevel = [&](const std::optional<ScopedIndex>& index) {
    region.addLevel(indices.emplace_back(index.value_or(ScopedIndex())), 1, unused);
    if (!index) region.dimensions.back().high = onesOf(32);
    isBounded &= index.has_value();
  };
  for (std::size_t level = 0; level < path.indices().size(); ++level) {
    Instruction* value = path.indices()[level];
    const std::optional<IndexForm> form = scope.indices.formOf(value);
    if (!form) {
      const ScopedIndex opaque{IndexForm(Symbol{Symbol::Value, 0, value})};
      addLevel(isInvariant(scope, value) ? std::optional(opaque) : std::nullopt);
    } else if (pitch && pitch->level == level) {
      addLevel(splitInLoop(scope, ranges, form->factorOf(pitch->symbol), access.block()));
      addLevel(splitInLoop(scope, ranges, form->without(pitch->symbol), access.block()));
    } else {
      addLevel(splitInLoop(scope, ranges, *form, access.block()));
    }
  }
  if (picksDescriptor(path)) isBounded &= indices[0].terms.empty();
}

bool LoopAddress::isDisjointFrom(const LoopAddress& other, const Aliasing& aliasing) const {
  if (path.root() != other.path.root()) return !aliasing.mayShareMemory(path.root(), other.path.root());
  // Two descriptors may lead to one buffer, at different offsets.
  if (picksDescriptor(path) && (other.indices.empty() || !isSameIndex(path.indices()[0], other.path.indices()[0]))) {
    return !aliasing.mayAlias(path.prefix(1), other.path);
  }
  return region.isDisjointFrom(other.region);
}

}  // namespace spvopt
