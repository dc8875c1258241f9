#include "passes/copy_to_workgroup/kernel.hpp"

#include <algorithm>

#include "analysis/staging_loads.hpp"
#include "edit/ssa_repair.hpp"
#include "ir/effects.hpp"

namespace spvopt::tiling {

Instruction* CopyScope::endBeside(const ControlFlow& flow, const Block* other) const {
  const Block* header = loop;
  for (const Block* block = loop ? loop : last->block(); flow.enclosingHeader(block) != flow.enclosingHeader(other);) {
    header = block = flow.enclosingHeader(block);
  }
  return header ? header->merge()->firstNonPhi() : last;
}

Kernel::Kernel(Function& entryPoint, WorkgroupSize workgroupSize, bool assumeAliasing, std::vector<BufferAccess> found)
    : function(entryPoint),
      size(workgroupSize),
      flow(controlFlowOf(function)),
      aliasing(function, assumeAliasing),
      order(function, aliasing),
      accesses(std::move(found)),
      stagingLoads(findStagingLoads(function)),
      stableLoads(function.module()),
      uniformity(function, aliasing, findStableLoads()),
      affine(function, size) {}

bool Kernel::canBeRestructured() {
  if (canBeRestructured_) return *canBeRestructured_;
  bool can = true;
  for (const Block* block : flow->blocks()) {
    const Instruction* lastCut = block->front();
    for (const Instruction* instruction : block->instructions()) {
      if (instruction->is(Op::ControlBarrier)) lastCut = instruction;
      can = can && canGetOperands(*instruction, order.timeOf(lastCut));
    }
  }
  return canBeRestructured_.emplace(can);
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

Assumptions Kernel::assumptionsBefore(const Instruction* position) {
  const auto isAvailable = [this, position](const Instruction& value) {
    const Block* block = position->block();
    const auto holdsValue = [&](Interval interval) { return interval.contains(order.timeOf(&value)); };
    return order.dominates(&value, position) && std::ranges::none_of(planned, holdsValue) &&
           uniformity.isUniformAt(&value, block) &&
           (uniformity.isEnteredTogether(block) || uniformity.isUniformBlock(value.block()));
  };
  // A uniform load reads memory that does not change.
  const auto isStable = [this](const Instruction& load) { return uniformity.isUniformAt(&load, load.block()); };
  Assumptions assumptions(
      {flow.get(), &affine, &ranges, flow->enclosingLoop(position->block()), {isAvailable, isStable}},
      Assumptions::LocalIds::All);
  for (std::size_t axis = 0; axis < 3; ++axis) {
    if (size.specConstants[axis]) assumptions.assumeValueOf(size.specConstants[axis], size.axes[axis]);
  }
  return assumptions;
}

}  // namespace spvopt::tiling
