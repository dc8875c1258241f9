#pragma once

#include "analysis/memory_order.hpp"
#include "analysis/uniformity.hpp"
#include "edit/assumptions.hpp"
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
  /// The barrier or the terminator that a straight run stops at.
  Instruction* last = nullptr;

  /// Returns the first instruction after the scope that has the same construct around it as `other`. That construct
  /// holds the scope.
  Instruction* endBeside(const ControlFlow& flow, const Block* other) const;
};

/// What is known of a compute entry point before anything in it changes.
class Kernel {
 public:
  Kernel(Function& entryPoint, WorkgroupSize workgroupSize, bool assumeAliasing, std::vector<BufferAccess> found);

  std::span<const BufferAccess> accessesIn(Interval interval) const;
  /// Starts a test that stands before `position`, and has the same outcome in all invocations. It assumes the default
  /// of a workgroup size that can be specialized.
  Assumptions assumptionsBefore(const Instruction* position);
  Assumptions assumptionsBefore(const CopyScope& scope) { return assumptionsBefore(scope.first); }
  /// Whether all values of the kernel can pass through phis, or be computed again.
  bool canBeRestructured();

  Function& function;
  const WorkgroupSize size;
  const std::shared_ptr<const ControlFlow> flow;
  const Aliasing aliasing;
  const MemoryOrder order;
  /// In structured order.
  const std::vector<BufferAccess> accesses;
  const std::vector<Instruction*> stagingLoads;
  /// The loads from buffers that the entry point never writes.
  InstructionSet stableLoads;
  const Uniformity uniformity;
  AffineIndices affine;
  ValueRanges ranges{function, affine};
  /// The scopes that have a plan. Their values will come from two versions, and so may no longer be seen to be uniform.
  std::vector<Interval> planned;

 private:
  const InstructionSet& findStableLoads();
  bool canGetOperands(const Instruction& user, Time lastCut) const;

  std::optional<bool> canBeRestructured_;  // Few kernels get far enough to ask.
};

}  // namespace spvopt::tiling
