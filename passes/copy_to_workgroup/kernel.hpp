#pragma once

#include "analysis/memory_order.hpp"
#include "analysis/uniformity.hpp"
#include "analysis/value_ranges.hpp"
#include "edit/rematerialization.hpp"
#include "passes/copy_to_workgroup/buffer_access.hpp"

namespace spvopt::tiling {

using Time = MemoryOrder::Time;
using Interval = MemoryOrder::Interval;

/// The code that one copy serves: a loop, or a run of code between loops and barriers. It is entered at `first` alone.
struct CopyScope {
  Instruction* first;
  Interval interval;
  /// The loop header, or null for a straight run of code.
  Block* loop = nullptr;
};

/// What is known of a compute entry point before anything in it changes.
class Kernel {
 public:
  Kernel(Function& entryPoint, WorkgroupSize workgroupSize, bool assumeAliasing, std::vector<BufferAccess> found);

  std::span<const BufferAccess> accessesIn(Interval interval) const;
  bool isIn(const CopyScope& scope, const Instruction* value) const {
    return scope.interval.contains(order.timeOf(value));
  }
  /// Plans how all invocations get `values` at the start of `scope`. Returns nullopt unless each is fixed: the same
  /// for all invocations throughout the scope.
  std::optional<Rematerialization> rematerialize(const CopyScope& scope, std::span<Instruction* const> values) const;
  bool isFixed(const CopyScope& scope, Instruction* value) const {
    return rematerialize(scope, {&value, 1}).has_value();
  }
  /// Whether `block` lies in a continue construct of a loop around it. A loop header's own loop does not count.
  bool isInOuterContinue(const Block* block) const;

  bool hasDivergentBranch(Interval interval) const { return holdsAny(divergentBranches_, interval); }
  bool hasReturn(Interval interval) const { return holdsAny(returns_, interval); }
  /// Whether `interval` holds a convergent operation other than a barrier, such as a subgroup operation or a call.
  bool hasGroupOperation(Interval interval) const { return holdsAny(groupOperations_, interval); }
  /// Whether the kernel has a barrier, or a call that may hold one, which not all invocations are known to reach.
  bool hasDivergentBarrier() const { return hasDivergentBarrier_; }
  /// Whether all values of the kernel can pass through phis, or be computed again.
  bool canBeRestructured() const { return canBeRestructured_; }

  Function& function;
  const WorkgroupSize size;
  const std::shared_ptr<const ControlFlow> flow;
  const Aliasing aliasing;
  const MemoryOrder order;
  /// In structured order.
  const std::vector<BufferAccess> accesses;
  /// The loads from buffers that the entry point never writes.
  InstructionSet stableLoads;
  const Uniformity uniformity;
  AffineIndices affine;
  ValueRanges ranges{function, affine};

 private:
  static bool holdsAny(const std::vector<Time>& times, Interval interval);
  const InstructionSet& findStableLoads();
  void survey(const Instruction& instruction);
  bool canGetOperands(const Instruction& user, Time lastCut) const;

  std::vector<Time> divergentBranches_;
  std::vector<Time> returns_;
  std::vector<Time> groupOperations_;
  bool hasDivergentBarrier_ = false;
  bool canBeRestructured_ = true;
};

}  // namespace spvopt::tiling
