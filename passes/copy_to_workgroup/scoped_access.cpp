#include "passes/copy_to_workgroup/scoped_access.hpp"

#include <algorithm>

namespace spvopt::tiling {

ScopedAccess analyzeAccess(Kernel& kernel, const CopyScope& scope, const BufferAccess& access) {
  const ControlFlow& flow = *kernel.flow;
  Block* block = access.instruction->block();
  const auto isInScope = [&](const Block* loop) { return scope.loop && flow.contains(scope.loop, loop); };
  const auto isFixed = [&](Symbol symbol) {
    switch (symbol.kind) {
    case Symbol::Value: return kernel.isFixed(scope, symbol.value);
    case Symbol::Iteration: return flow.contains(symbol.value->asBlock(), block) && !isInScope(symbol.value->asBlock());
    default: return symbol.kind == Symbol::WorkgroupId;
    }
  };
  const auto maximumOf = [&](Symbol symbol) -> std::optional<std::uint32_t> {
    if (symbol.kind == Symbol::Iteration && !flow.contains(symbol.value->asBlock(), block)) return std::nullopt;
    return symbol == Symbol::iterationOf(scope.loop) ? 0U : kernel.ranges.maximumIn(block, symbol);
  };
  const auto changesInScope = [&](Symbol symbol) {
    if (symbol.kind == Symbol::Iteration) return isInScope(symbol.value->asBlock());
    return symbol.value && kernel.isIn(scope, symbol.value) && !isFixed(symbol);
  };

  ScopedAccess scoped{&access};
  bool moves = false;
  for (const Level& level : access.levels) {
    const std::optional<IndexForm> form = kernel.affine.formOf(level.index);
    scoped.indices.push_back(form ? splitIndex(*form, isFixed, maximumOf) : std::nullopt);
    moves = moves || (form && std::ranges::any_of(form->symbols(), changesInScope));
  }
  if (scope.loop) scoped.lastIteration = kernel.affine.loop(scope.loop).lastIterationIn(flow, block);
  // An element that stays the same counts once, as a driver keeps it in a register.
  for (Block* loop = flow.loopOf(block); moves && loop && isInScope(loop); loop = flow.enclosingLoop(loop)) {
    scoped.runs *= kernel.affine.loop(loop).lastIterationIn(flow, block).value_or(kAssumedTrips - 1) + 1.0;
  }
  return scoped;
}

}  // namespace spvopt::tiling
