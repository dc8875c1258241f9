#pragma once

#include "analysis/aliasing.hpp"
#include "edit/rematerialization.hpp"
#include "passes/storage/counted_loops.hpp"

namespace spvopt {

/// An instruction that touches memory which others can see.
struct MemoryEvent {
  Instruction* instruction;
  MemoryEffect effect;
  /// What MemoryOrder::describeSynchronization() says of the instruction.
  const char* blocker;
  /// A promotion in an enclosing loop has taken it over.
  bool isClaimed = false;
};

/// Whether code surely runs in the first trip of a loop.
enum class Certainty : std::uint8_t {
  Maybe,
  /// Unless the loop's first test fails.
  IfEntered,
  Always,
};

/// The way in and the ways out of a loop.
struct LoopEdges {
  Block* header;
  std::vector<Instruction*> returns;
  /// Computes the condition of the loop's first test before the loop. Absent if that is not needed or not possible.
  std::optional<Rematerialization> entryTest;
  bool entersIfTrue = true;
};

/// A loop as the scope of promotions.
class LoopScope {
 public:
  /// `events` are those of the loop, in the order of the code.
  LoopScope(const ControlFlow& controlFlow, AffineIndices& affineIndices, const Aliasing& aliasAnalysis, Block* header,
            std::span<MemoryEvent> loopEvents);
  LoopScope(const LoopScope&) = delete;
  LoopScope& operator=(const LoopScope&) = delete;
  ~LoopScope() = default;

  bool contains(const Instruction& value) const { return flow.contains(edges.header, value.block()); }
  /// For values that are the same in all trips, and so can be computed before or after the loop.
  const Rematerialization::Rules& invariants() const { return invariants_; }
  CountedNest countedNestOf(Block* block) const { return {flow, indices, block, edges.header, edges.returns}; }
  Certainty certaintyOf(const Block* block) const;
  /// Whether it runs in each trip that is not the last.
  bool runsInEachTrip(const Block* block) const { return flow.dominates(block, loop_.latch); }
  /// How often the loop repeats at most, if that is a constant.
  std::optional<std::uint64_t> mostTrips() const;

  const ControlFlow& flow;
  AffineIndices& indices;
  const Aliasing& aliasing;
  std::span<MemoryEvent> events;
  LoopEdges edges;

 private:
  void findReturns();
  void findEntryTest();
  bool isStable(const Instruction& load) const;

  const Loop& loop_;
  Rematerialization::Rules invariants_;
  /// The block whose exit the first trip is known not to take, or known to take just when edges.entryTest fails.
  Block* testBlock_ = nullptr;
  /// The last block before all other ends of a trip.
  Block* lastCertain_;
};

}  // namespace spvopt
