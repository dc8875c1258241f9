#include "passes/copy_to_workgroup/scoped_access.hpp"

#include <algorithm>

namespace spvopt::tiling {

ScopedAccess analyzeAccess(const Kernel& kernel, const CopyScope& scope, const BufferAccess& access,
                           Assumptions& assumptions, bool isCertain) {
  const ControlFlow& flow = *kernel.flow;
  Block* block = access.instruction->block();
  const auto isInvariant = [&](Symbol symbol) { return assumptions.isInvariant(symbol); };
  const auto maximumOf = [&](Symbol symbol) {
    return symbol == Symbol::iterationOf(scope.loop) ? 0U : assumptions.constantMaximumOf(symbol, block);
  };
  const auto changesInScope = [&](Symbol symbol) {
    const Instruction* place = symbol.kind == Symbol::Iteration ? symbol.value->asBlock()->front() : symbol.value;
    return place && scope.interval.contains(kernel.order.timeOf(place)) && !isInvariant(symbol);
  };

  ScopedAccess scoped{&access};
  bool moves = false;
  for (const Level& level : access.levels) {
    const std::optional<IndexForm> form = assumptions.formOf(level.index, block, isCertain);
    scoped.indices.push_back(form ? splitIndex(*form, isInvariant, maximumOf) : std::nullopt);
    moves = moves || (form && std::ranges::any_of(form->symbols(), changesInScope));
  }
  if (scope.loop) scoped.lastIteration = assumptions.constantMaximumOf(Symbol::iterationOf(scope.loop), block);
  // An element that stays the same counts once, as a driver keeps it in a register.
  scoped.runs = moves && scope.loop ? Runs{0, 1} : Runs{1, 0};
  for (Block* loop = flow.loopOf(block); scope.loop && loop != scope.loop; loop = flow.enclosingLoop(loop)) {
    scoped.runs.perTrip *= assumptions.constantMaximumOf(Symbol::iterationOf(loop), block).value_or(0) + 1.0;
  }
  return scoped;
}

}  // namespace spvopt::tiling
