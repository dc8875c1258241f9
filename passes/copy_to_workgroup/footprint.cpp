#include "passes/copy_to_workgroup/footprint.hpp"

#include <algorithm>

#include "ir/effects.hpp"

namespace spvopt::tiling {

FixedValues::Kind FixedValues::classify(const Instruction* value, int depth) {
  constexpr int kDeepest = 24;
  const Block* block = value->block();
  if (!block) return AtHand;
  if (const Kind* kind = known_.find(value)) return *kind;
  const Uniformity& uniformity = kernel_.uniformity;
  const Block* start = scope_.first->block();
  if (kernel_.order.timeOf(value) < scope_.interval.first && uniformity.isUniformAt(value, start) &&
      (uniformity.isEnteredTogether(start) || uniformity.isUniformBlock(block))) {
    return known_[value] = AtHand;
  }
  // A uniform load reads memory that does not change.
  bool isRecomputable =
      depth < kDeepest && uniformity.isUniformAt(value, block) && (value->is(Op::Load) || isMergeable(*value));
  for (const Instruction* operand : value->values()) {
    isRecomputable = isRecomputable && classify(operand, depth + 1) != Varies;
  }
  return known_[value] = isRecomputable ? Recomputable : Varies;
}

std::vector<Instruction*> FixedValues::recipeFor(std::vector<Instruction*> values) {
  std::vector<Instruction*> recipe;
  InstructionSet seen(kernel_.function.module());
  while (!values.empty()) {
    Instruction* value = values.back();
    values.pop_back();
    if (classify(value, 0) != Recomputable || !seen.insert(value)) continue;
    recipe.push_back(value);
    for (Instruction* operand : value->values()) values.push_back(operand);
  }
  std::sort(recipe.begin(), recipe.end(), [&](const Instruction* a, const Instruction* b) {
    return kernel_.order.timeOf(a) < kernel_.order.timeOf(b);
  });
  return recipe;
}

namespace {

class FootprintFinder {
 public:
  FootprintFinder(Kernel& kernel, const CopyScope& scope, FixedValues& fixed, const BufferAccess& access)
      : kernel_(kernel), scope_(scope), fixed_(fixed), block_(access.instruction->block()), footprint_{&access} {}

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
    case Symbol::Value: return fixed_.isFixed(symbol.value);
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
  FixedValues& fixed_;
  Block* block_;
  Footprint footprint_;
  bool movesInScope_ = false;
};

}  // namespace

Footprint footprintOf(Kernel& kernel, const CopyScope& scope, FixedValues& fixed, const BufferAccess& access) {
  return FootprintFinder(kernel, scope, fixed, access).run();
}

}  // namespace spvopt::tiling
