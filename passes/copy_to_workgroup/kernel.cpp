#include "passes/copy_to_workgroup/kernel.hpp"

#include <algorithm>

#include "edit/ssa_repair.hpp"
#include "ir/effects.hpp"

namespace spvopt::tiling {

Kernel::Kernel(Function& entryPoint, WorkgroupSize workgroupSize, bool assumeAliasing, std::vector<BufferAccess> found)
    : function(entryPoint),
      size(workgroupSize),
      flow(controlFlowOf(function)),
      aliasing(function, assumeAliasing),
      order(function, aliasing),
      accesses(std::move(found)),
      stableLoads(function.module()),
      uniformity(function, aliasing, findStableLoads()),
      affine(function, size) {
  for (const Block* block : flow->blocks()) {
    const Instruction* lastCut = block->front();
    for (const Instruction* instruction : block->instructions()) {
      survey(*instruction);
      if (instruction->is(Op::ControlBarrier)) lastCut = instruction;
      canBeRestructured_ = canBeRestructured_ && canGetOperands(*instruction, order.timeOf(lastCut));
    }
  }
}

const InstructionSet& Kernel::findStableLoads() {
  InstructionMap<std::optional<bool>> isWritten(function.module());
  for (const BufferAccess& access : accesses) {
    if (access.isStore() || isVolatileAccess(*access.instruction)) continue;
    std::optional<bool>& known = isWritten[access.root];
    if (!known) known = order.mayWrite(access.root, {});
    if (!*known) stableLoads.insert(access.instruction);
  }
  return stableLoads;
}

void Kernel::survey(const Instruction& instruction) {
  const Block* block = instruction.block();
  const Time time = order.timeOf(&instruction);
  if (instruction.is(Op::BranchConditional, Op::Switch) && !uniformity.isUniformAt(instruction.operand(0), block)) {
    divergentBranches_.push_back(time);
  }
  if (instruction.is(Op::Return)) returns_.push_back(time);
  if (instruction.is(Op::ControlBarrier, Op::FunctionCall)) hasDivergentBarrier_ |= !uniformity.isUniformBlock(block);
  if (isConvergent(instruction) && !instruction.is(Op::ControlBarrier, Op::MemoryBarrier)) {
    groupOperations_.push_back(time);
  }
}

// The rewrite only parts a value from its users at the start of a block or at a barrier.
bool Kernel::canGetOperands(const Instruction& user, Time lastCut) const {
  if (user.is(Op::Phi)) return user.type()->allowsPhi();
  for (const Instruction* operand : user.values()) {
    if (operand->block() && order.timeOf(operand) < lastCut && !isRepairable(*operand)) return false;
  }
  return true;
}

std::span<const BufferAccess> Kernel::accessesIn(Interval interval) const {
  const auto firstAfter = [&](Time time) {
    return std::partition_point(accesses.begin(), accesses.end(),
                                [&](const BufferAccess& access) { return order.timeOf(access.instruction) <= time; });
  };
  return {firstAfter(interval.first - 1), firstAfter(interval.last)};
}

std::optional<Rematerialization> Kernel::rematerialize(const CopyScope& scope,
                                                       std::span<Instruction* const> values) const {
  const Block* start = scope.first->block();
  const auto isAvailable = [&](const Instruction& value) {
    return order.timeOf(&value) < scope.interval.first && uniformity.isUniformAt(&value, start) &&
           (uniformity.isEnteredTogether(start) || uniformity.isUniformBlock(value.block()));
  };
  // A uniform load reads memory that does not change.
  const auto isStable = [&](const Instruction& load) { return uniformity.isUniformAt(&load, load.block()); };
  return Rematerialization::find(values, {isAvailable, isStable});
}

bool Kernel::isInOuterContinue(const Block* block) const {
  const Block* loop = flow->enclosingLoop(block);
  return loop && (flow->isInContinueConstruct(loop) || flow->position(block) >= flow->position(loop->continueTarget()));
}

bool Kernel::holdsAny(const std::vector<Time>& times, Interval interval) {
  const auto first = std::lower_bound(times.begin(), times.end(), interval.first);
  return first != times.end() && *first <= interval.last;
}

}  // namespace spvopt::tiling
