#pragma once

#include "analysis/aliasing.hpp"
#include "analysis/control_flow.hpp"

namespace spvopt::tiling {

/// The place of an instruction in structured order.
using Time = std::uint32_t;

/// Both ends belong to it.
struct Interval {
  Time first = 0;
  Time last = 0xFFFFFFFF;

  bool contains(Time time) const { return first <= time && time <= last; }
};

/// Where an entry point reads and writes which memory. A copy reads what other invocations would have read, so indices
/// tell nothing here: an access counts for its whole variable, and for all that may alias it.
class AccessOrder {
 public:
  AccessOrder(const Function& function, const Aliasing& aliasing);

  /// 0 for a global.
  Time timeOf(const Instruction* instruction) const { return times_.get(instruction); }
  Interval intervalOf(const Block* header) const {
    return {timeOf(header->front()), timeOf(header->merge()->front()) - 1};
  }

  /// A barrier with buffer semantics counts as a write of all buffers, as it lets in the writes of others.
  bool mayWrite(Instruction* root, Interval interval) const;
  /// The reads and the writes.
  std::size_t countAccesses(Instruction* root, Interval interval) const;

  /// `interval`, which starts at `first`, with all code that may run before it and that no barrier orders before it.
  Interval withUnorderedPast(const Instruction* first, Interval interval) const;

 private:
  struct Times {
    std::vector<Time> reads;
    std::vector<Time> writes;
  };

  void scan(Block* block);
  void note(const Instruction& instruction, Time time);
  Times& timesOf(Instruction* pointer);
  template <class Visit>
  void forEachOverlap(Instruction* root, Visit visit) const;

  const Module& module_;
  const Aliasing& aliasing_;
  std::shared_ptr<const ControlFlow> flow_;
  InstructionMap<Time> times_;
  /// All pointers of unknown origin into one storage class stand under one of them.
  InstructionMap<Times> byRoot_;
  std::vector<Instruction*> unknownRoots_;
  std::vector<Instruction*> bufferRoots_;
  std::array<Times, 4> byReach_;
  /// The barriers that order buffer writes within the workgroup, and the last of them that dominates each block's end.
  std::vector<const Instruction*> barriers_;
  BlockMap<const Instruction*> lastBarrier_;
};

}  // namespace spvopt::tiling
