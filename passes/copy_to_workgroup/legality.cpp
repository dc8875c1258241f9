#include "passes/copy_to_workgroup/legality.hpp"

#include <algorithm>

#include "analysis/staging_loads.hpp"
#include "analysis/target.hpp"
#include "ir/effects.hpp"

namespace spvopt::tiling {
namespace {

/// Whether the box depends on the workgroup, and neighbours along each such axis have boxes apart.
bool isOwnedByWorkgroup(const AccessRegion& region) {
  bool dependsOnWorkgroup = false;
  for (std::uint32_t axis = 0; axis < 3; ++axis) {
    bool moves = false;
    bool movesClear = false;
    for (std::size_t level = 0; level < region.origins.size(); ++level) {
      const Symbol workgroup{Symbol::WorkgroupId, axis};
      std::vector<BoundedTerm> terms = region.indexAt(level).terms;
      terms.push_back({workgroup, region.origins[level].factorOf(workgroup), 1});
      moves |= !terms.back().coefficient.isZero();
      movesClear |= isInjective(terms);
    }
    if (moves && !movesClear) return false;
    dependsOnWorkgroup |= moves;
  }
  return dependsOnWorkgroup;
}

/// Whether each invocation touches a few elements that loop counters pick.
bool suitsRegisters(const TileContents& contents) {
  return std::ranges::all_of(contents.members, [](const TileContents::Member& member) {
    double elements = 1;
    for (const AccessRegion::Step& step : member.steps) {
      if (step.symbol.kind == Symbol::Value) return false;
      if (step.symbol.kind == Symbol::Iteration) elements *= step.maximum + 1.0;
    }
    return elements <= target::kMaxRegisterArray;
  });
}

}  // namespace

const char* whyNotCopy(const Kernel& kernel, const CopyScope& scope, const BufferAccess& access) {
  const Instruction& instruction = *access.instruction;
  // The Vulkan memory model says Coherent with this operand.
  const bool isShared = hasBit(instruction.optionalMask(access.isStore() ? 2 : 1), MemoryAccess::NonPrivatePointer);
  if (isShared || isVolatileAccess(instruction)) return "it is volatile or coherent";
  if (!access.tileElement()->isPlainData())
    return "workgroup memory cannot hold its type, and it is not just converted to 32 bits";
  // A tile may reach further than the accesses do, and the host may bind less of a block than it declares.
  if (!access.isPhysical() && std::ranges::count(access.levels, Level::RuntimeArray, &Level::kind) == 0) {
    return "it is not in a run-time array, whose length would tell how much of the buffer is bound";
  }
  const bool isStaged = std::ranges::any_of(kernel.stagingLoads, [&](const Instruction* load) {
    return readSameBuffer(instruction, *load) && !scope.interval.contains(kernel.order.timeOf(load));
  });
  if (isStaged) return "the kernel already copies it to workgroup memory elsewhere";
  if (access.isStore() && (!scope.loop || kernel.flow->enclosingLoop(scope.loop))) {
    return "it is written, and only an outermost loop is copied back";
  }
  return nullptr;
}

const char* whyNotCopyIn(const Kernel& kernel, const CopyScope& scope, const TileContents& contents) {
  Interval interval = scope.interval;
  // A run ends, for this region, with its last load.
  if (!scope.loop && !kernel.flow->enclosingLoop(scope.first->block())) {
    interval.last = kernel.order.timeOf(contents.members.back().access->instruction);
  }
  if (kernel.order.mayWrite(contents.model().root, kernel.order.withUnorderedPast(scope.first, interval))) {
    return "it may be written in the scope, or before it with no buffer barrier between";
  }
  return nullptr;
}

const char* whyNotCopyBack(const Kernel& kernel, const CopyScope& scope, const TileContents& contents) {
  const BufferAccess& model = contents.model();
  if (model.isPhysical()) return "it is written through a physical pointer";
  // Another invocation makes the store, later, and nothing orders that with other accesses.
  const Interval unordered{kernel.order.withUnorderedPast(scope.first, scope.interval).first};
  if (kernel.order.countAccesses(model.root, unordered) != contents.members.size()) {
    return "it is written, and also accessed outside this region";
  }
  if (!contents.region.isInjective()) return "it is written, and its rows may overlap";
  if (!isOwnedByWorkgroup(contents.region)) return "other workgroups may be writing it";
  return suitsRegisters(contents) ? "registers would serve it better" : nullptr;
}

}  // namespace spvopt::tiling
