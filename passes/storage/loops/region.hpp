#pragma once

// The plan for one region in one loop. Making it changes nothing.

#include "passes/storage/loops/address.hpp"

namespace spvopt {

/// A bit for each element of a region, by its slot in the local.
using ElementSet = std::uint32_t;

struct RegionAccess {
  static constexpr std::uint32_t kWhole = 0xFFFFFFFF;

  MemoryEvent* event;
  Instruction* instruction;
  /// Where others go to single components of a vector, an access to all of it counts as one for each lane.
  std::uint32_t lane = kWhole;
  std::vector<IndexRange> ranges;

  /// Its slot is `firstSlot` plus `slotTerms`.
  std::int64_t firstSlot = 0;
  std::vector<BoundedTerm> slotTerms;
  /// Those that it may touch.
  ElementSet elements = 0;
  /// A read that copies its own element in, unless that is there already.
  bool isLazy = false;

  bool isWrite() const { return instruction->is(Op::Store); }
};

struct LoopRegion {
  /// One dimension of the bounding box: a step along it adds `stride` to index `position` of the path.
  struct Axis {
    std::size_t position;
    std::int64_t stride;
    std::uint32_t extent;
  };
  /// A copy of the same elements at the loop's entry or at its exits.
  struct Copy {
    ElementSet elements = 0;
    /// For a copy out, Maybe means that flags tell which of them were written.
    Certainty certainty = Certainty::Always;
  };

  /// The address of the first access, with the ranges widened to hold all of them.
  ScopedAddress box;
  /// In the order of the code.
  std::vector<RegionAccess> accesses;
  Type* elementType = nullptr;

  /// Outermost first.
  std::vector<Axis> axes;
  std::uint32_t elementCount = 1;
  /// Computes a root and its indices. With `originOffsets` added, they lead to slot 0.
  std::optional<Rematerialization> origin;
  std::vector<std::int64_t> originOffsets;

  Copy in;
  Copy out;
  /// The inner loops whose counters pick its elements. Unrolling them leaves it in registers.
  std::vector<Block*> loopsToUnroll;

  bool hasLazyReads() const;
};

/// Sorts the loads and stores with a bounded address into regions, so that those which may overlap share one.
/// `addresses` has one for each event of the scope, if it is a load or a store.
std::vector<LoopRegion> groupAccesses(std::span<MemoryEvent> events,
                                      std::span<const std::optional<ScopedAddress>> addresses,
                                      const std::function<bool(const ScopedAddress&)>& isWanted);

/// Finds the region's box and each access's place in it. Returns why that cannot be done, or null.
const char* layOut(LoopRegion& region, const LoopScope& scope);

/// Decides which elements are copied, and when.
void scheduleCopies(LoopRegion& region, const LoopScope& scope);

}  // namespace spvopt
