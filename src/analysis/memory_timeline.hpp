#pragma once

#include "analysis/access_region.hpp"
#include "analysis/aliasing.hpp"
#include "analysis/control_flow.hpp"

namespace spvopt {

/// A snapshot of all reads, or all writes, of a function in structured order. In that order, whatever can run between
/// two accesses stands between them or in a loop around the later one, so a question is a search of one interval.
/// The search is bounded: where too much stands in the way, the answer is yes.
///
/// Questions may only name accesses that it knows(): the loads, stores and copies that were there at the snapshot.
class MemoryTimeline {
 public:
  enum class Of : std::uint8_t { Reads, Writes };

  MemoryTimeline(const Function& function, const Aliasing& aliasing, Of kind);

  bool knows(const Instruction* access) const { return times_.contains(access); }
  bool precedes(const Instruction* a, const Instruction* b) const { return times_.get(a) < times_.get(b); }
  bool dominates(const Instruction* a, const Instruction* b) const {
    return precedes(a, b) && flow_->dominates(a->block(), b->block());
  }

  /// Whether `path` may be touched after `from` last ran and before `to`. Either `from` dominates `to`, or control
  /// surely goes from one to the other within one trip of each loop around `from`. The indices of `path` must
  /// dominate `from`.
  bool mayTouchBetween(const PointerPath& path, const Instruction* from, const Instruction* to) const;
  /// Whether any part of a variable that `path` overlaps may be touched after `from` and before the function returns.
  bool mayTouchAfter(const PointerPath& path, const Instruction* from) const;

 private:
  using Time = std::uint32_t;
  static constexpr Time kEnd = 0xFFFFFFFF;

  struct Event {
    Time time;
    Reach reach;
    bool isUnbounded;
    Instruction* pointer;  // May be null.
  };
  using Events = std::vector<Event>;

  struct Question {
    const PointerPath& path;
    Time after;
    Time before;
    bool indicesAreFixed;
  };

  void add(const Event& event);
  Time endOfLoopsAround(const Instruction* to, const Block* outside) const;
  bool answer(const Question& question) const;
  bool search(const Events& events, const Question& question) const;
  bool touches(const Event& event, const Question& question) const;

  const Aliasing& aliasing_;
  bool isStructured_;
  std::shared_ptr<const ControlFlow> flow_;
  mutable AffineIndices indices_;
  InstructionMap<Time> times_;
  BlockMap<Time> blockStarts_;
  Events all_;
  // The same events, sorted by what they can touch, so that a search meets few that cannot matter.
  InstructionMap<Events> byVariable_;
  Events buffers_;
  Events unspecific_;
};

}  // namespace spvopt
