#pragma once

// The plan for keeping one region in a local variable during one loop. Making it changes nothing.

#include "passes/storage/loops/address.hpp"

namespace spvopt {

/// A bit for each element of a region, by its slot in the local.
using ElementSet = std::uint32_t;

struct PlannedAccess {
  static constexpr std::uint32_t kWhole = 0xFFFFFFFF;

  MemoryEvent* event;
  Instruction* instruction;
  std::vector<ScopedIndex> indices;
  /// Where others go to single components of a vector, an access to all of it counts as one for each lane.
  std::uint32_t lane = kWhole;

  AccessRegion::Position position;
  /// The slot of the access is `firstSlot` plus `slotTerms`.
  std::int64_t firstSlot = 0;
  std::vector<AccessRegion::Step> slotTerms;
  /// The elements that the access may touch.
  ElementSet elements = 0;
  /// A read that copies its own element in, unless that is there already.
  bool isLazy = false;

  bool isWrite() const { return instruction->is(Op::Store); }
};

struct PromotionPlan {
  /// A copy of the same elements at the loop's entry or at its exits.
  struct Copy {
    ElementSet elements = 0;
    /// It is made only if the loop's first trip passes this many entry tests.
    std::size_t tests = 0;
    /// Flags tell at run time which of the elements to copy out.
    bool needsFlags = false;

    bool isUnconditional() const { return tests == 0 && !needsFlags; }
  };

  /// The address of the first access, with its region widened to hold all of them.
  LoopAddress box;
  /// The accesses stand in the order of the code.
  std::vector<PlannedAccess> accesses;
  Type* elementType = nullptr;

  /// The box whose elements have slots.
  AccessRegion layout;
  std::uint32_t elementCount = 1;
  /// Computes the root and the indices of the first access, with its varying symbols at zero, and then
  /// the pitch, if the box has one.
  std::optional<Rematerialization> origin;

  Copy in;
  Copy out;
  /// The inner loops whose counters pick its elements. Unrolling them leaves it in registers.
  std::vector<Block*> loopsToUnroll;

  bool hasLazyReads() const;
  /// Returns what to add to each of the first access's `indices` to reach the element of a slot.
  std::vector<std::int64_t> offsetsOf(std::uint32_t slot) const;
};

/// Sorts the loads and stores with a bounded address into plans, so that those which may overlap share one.
/// `addresses` has one for each event of the scope, if it is a load or a store.
std::vector<PromotionPlan> groupAccesses(std::span<MemoryEvent> events,
                                         std::span<const std::optional<LoopAddress>> addresses,
                                         const std::function<bool(const LoopAddress&)>& isWanted);

/// Finds the region's box and each access's place in it. Returns why that cannot be done, or null.
const char* layOut(PromotionPlan& plan, const LoopScope& scope);

/// Decides which elements are copied, and when.
void scheduleCopies(PromotionPlan& plan, const LoopScope& scope);

}  // namespace spvopt
