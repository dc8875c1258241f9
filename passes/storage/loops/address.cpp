#include "passes/storage/loops/address.hpp"

namespace spvopt {
namespace {

bool isInvariant(const LoopScope& scope, Instruction* value) {
  return !scope.contains(*value) || Rematerialization::find({&value, 1}, scope.invariants());
}

bool isInvariant(const LoopScope& scope, Symbol symbol) {
  if (symbol.kind == Symbol::Iteration) return !scope.flow.contains(scope.edges.header, symbol.value->asBlock());
  return symbol.kind != Symbol::Value || isInvariant(scope, symbol.value);
}

std::optional<ScopedIndex> splitInLoop(const LoopScope& scope, ValueRanges& ranges, Instruction* index,
                                       const Block* block) {
  const std::optional<IndexForm> form = scope.indices.formOf(index);
  if (!form) {
    if (!isInvariant(scope, index)) return std::nullopt;
    return ScopedIndex{IndexForm(Symbol{Symbol::Value, 0, index})};
  }
  const auto maximumOf = [&](Symbol symbol) -> std::optional<std::uint32_t> {
    // What follows the loop's own counter is touched once, and so gains nothing.
    const bool isUsable =
        symbol.kind == Symbol::Iteration
            ? symbol.value != scope.edges.header && countingTest(scope.indices.loop(symbol.value->asBlock()))
            : symbol.value->type()->isInt();
    if (!isUsable || !form->factorOf(symbol).asConstant()) return std::nullopt;
    const std::optional<std::uint32_t> maximum = ranges.maximumIn(block, symbol);
    return maximum < AccessRegion::kMaxExtent ? maximum : std::nullopt;
  };
  return splitIndex(
      *form, [&](Symbol symbol) { return isInvariant(scope, symbol); }, maximumOf);
}

bool picksDescriptor(const PointerPath& path) { return !path.indices().empty() && isDescriptorArray(*path.root()); }

}  // namespace

LoopAddress::LoopAddress(const LoopScope& scope, ValueRanges& ranges, Instruction* pointer, const Block* block)
    : path(pointer), isBounded(path.isExact() && path.root()->type()->isPointer() && isInvariant(scope, path.root())) {
  AccessRegion::Position unused;
  for (Instruction* value : path.indices()) {
    std::optional<ScopedIndex> index = splitInLoop(scope, ranges, value, block);
    region.addLevel(indices.emplace_back(index ? std::move(*index) : ScopedIndex()), 1, unused);
    if (!index) region.dimensions.back().high = onesOf(32);
    isBounded &= index.has_value();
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
