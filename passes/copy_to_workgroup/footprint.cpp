#include "passes/copy_to_workgroup/footprint.hpp"

namespace spvopt::tiling {
namespace {

class FootprintFinder {
 public:
  FootprintFinder(Kernel& kernel, const CopyScope& scope, const BufferAccess& access)
      : kernel_(kernel), scope_(scope), block_(access.instruction->block()), footprint_{&access} {}

  Footprint run() && {
    for (const Level& level : footprint_.access->levels) footprint_.indices.push_back(analyse(level.index));
    if (scope_.loop) footprint_.lastIteration = kernel_.affine.maximumAt(Symbol::iterationOf(scope_.loop), block_);
    // A driver keeps an element that stays the same in a register.
    if (!movesInScope_) return std::move(footprint_);
    for (Block* loop = kernel_.flow->loopOf(block_); loop && isInScope(loop);
         loop = kernel_.flow->enclosingLoop(loop)) {
      footprint_.runs *= kernel_.affine.maximumAt(Symbol::iterationOf(loop), block_).value_or(kAssumedTrips - 1) + 1.0;
    }
    return std::move(footprint_);
  }

 private:
  bool isInScope(const Block* loop) const { return scope_.loop && kernel_.flow->contains(scope_.loop, loop); }

  bool isFixed(const Symbol& symbol) {
    switch (symbol.kind) {
    case Symbol::Value: return kernel_.isFixed(scope_, symbol.value);
    case Symbol::Iteration: return holdsAccess(symbol.value->asBlock()) && !isInScope(symbol.value->asBlock());
    default: return symbol.kind == Symbol::WorkgroupId;
    }
  }

  bool holdsAccess(const Block* loop) const { return kernel_.flow->contains(loop, block_); }

  std::optional<AffineIndex> analyse(Instruction* index) {
    const std::optional<IndexForm> form = kernel_.affine.formOf(index);
    if (!form) return std::nullopt;
    AffineIndex affine{*form};
    bool isAffine = true;
    for (const Symbol& symbol : form->symbols()) {
      if (isFixed(symbol)) continue;
      movesInScope_ |= symbol.kind == Symbol::Iteration ? isInScope(symbol.value->asBlock())
                                                        : symbol.value && kernel_.isIn(scope_, symbol.value);
      isAffine = isAffine && separate(affine, symbol);
    }
    return isAffine ? std::optional(std::move(affine)) : std::nullopt;
  }

  /// Takes a varying symbol out of the origin.
  bool separate(AffineIndex& affine, const Symbol& symbol) {
    IndexForm coefficient = affine.origin.factorOf(symbol);
    affine.origin = affine.origin.without(symbol);
    for (const Symbol& factor : coefficient.symbols()) {
      if (!isFixed(factor)) return false;
    }
    if (symbol.kind == Symbol::Iteration && !holdsAccess(symbol.value->asBlock())) return false;
    if (symbol == Symbol::iterationOf(scope_.loop)) {
      affine.advance = std::move(coefficient);
      return true;
    }
    const std::optional<std::uint32_t> maximum = kernel_.affine.maximumAt(symbol, block_);
    if (maximum) affine.variations.push_back({symbol, std::move(coefficient), *maximum});
    return maximum.has_value();
  }

  Kernel& kernel_;
  const CopyScope& scope_;
  Block* block_;
  Footprint footprint_;
  bool movesInScope_ = false;
};

}  // namespace

Footprint footprintOf(Kernel& kernel, const CopyScope& scope, const BufferAccess& access) {
  return FootprintFinder(kernel, scope, access).run();
}

}  // namespace spvopt::tiling
