#pragma once

#include "analysis/aliasing.hpp"
#include "passes/storage/counted_loops.hpp"
#include "passes/storage/loops/entry_tests.hpp"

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

/// When code runs in the first trip of a loop.
struct Certainty {
  /// It runs, in any trip, only if the first trip passes this many entry tests.
  std::size_t tests = 0;
  /// If the first trip does pass them, it surely runs.
  bool isSure = false;
};

struct LoopReturn {
  Instruction* instruction;
  /// The entry tests that control has passed when it gets here.
  std::size_t tests = 0;
  /// A break could take its place, with the return after the loop.
  bool canBreak = false;
};

/// The way in and the ways out of a loop.
struct LoopEdges {
  Block* header;
  std::vector<EntryTest> entryTests;
  std::vector<LoopReturn> returns;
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
  CountedNest countedNestOf(Block* block) const { return {flow, indices, block, edges.header, returns_}; }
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
  void findCertainCode();
  bool isStable(const Instruction& load) const;

  const Loop& loop_;
  Rematerialization::Rules invariants_;
  std::vector<Instruction*> returns_;
  /// The last block before all ends of the first trip, other than the entry tests.
  Block* lastCertain_;
};

}  // namespace spvopt
