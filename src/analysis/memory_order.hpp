#pragma once

#include "analysis/affine.hpp"
#include "analysis/aliasing.hpp"
#include "analysis/control_flow.hpp"

namespace spvopt {

/// A snapshot of a function's memory accesses and barriers in structured order. In that order, whatever can run
/// between two instructions stands between them or in a loop around the later one, so each query searches one interval.
/// Searches are bounded: where too much stands in the way, the memory counts as touched.
///
/// Queries may only name instructions that were there at the snapshot.
class MemoryOrder {
 public:
  /// The position of an instruction in structured order, counted from 1.
  using Time = std::uint32_t;
  static constexpr Time kEnd = 0xFFFFFFFF;

  /// Both ends belong to the interval.
  struct Interval {
    Time first = 0;
    Time last = kEnd;

    bool contains(Time time) const { return first <= time && time <= last; }
  };
  /// An instruction that touches or orders memory.
  struct Event {
    Instruction* instruction;
    Time time;
    MemoryEffect effect;
  };

  MemoryOrder(const Function& function, const Aliasing& aliasing);

  std::span<const Event> events() const { return events_; }
  /// Returns 0 for a global, and for an instruction that is newer than the snapshot.
  Time timeOf(const Instruction* instruction) const { return instructions_.numberOf(instruction) + 1; }
  /// The code of the construct that `header` opens.
  Interval intervalOf(const Block* header) const { return {blockStarts_[header], blockStarts_[header->merge()] - 1}; }
  bool dominates(const Instruction* a, const Instruction* b) const {
    return timeOf(a) < timeOf(b) && flow_->dominates(a->block(), b->block());
  }

  // The view of one invocation. Every barrier and atomic counts as an access to all shared memory, whatever its scope
  // and semantics, because shaders with too weak a barrier often work on real devices.

  /// Whether `path` may be read after `from` last ran and before `to`. Either `from` dominates `to`, or control surely
  /// goes from one to the other within one trip of each loop around `from`. The indices of `path` must dominate `from`.
  bool mayReadBetween(const PointerPath& path, const Instruction* from, const Instruction* to) const {
    return mayTouchBetween(Kind::Read, path, from, to);
  }
  bool mayWriteBetween(const PointerPath& path, const Instruction* from, const Instruction* to) const {
    return mayTouchBetween(Kind::Write, path, from, to);
  }
  /// Whether any part of a variable that `path` overlaps may be read after `from` and before the function returns.
  bool mayReadAfter(const PointerPath& path, const Instruction* from) const;
  /// If no access to shared memory may move across `instruction`, returns what it is, such as "a barrier"; else null.
  const char* describeSynchronization(const Instruction& instruction) const;

  // The view of the workgroup. Other invocations have other indices, so an access counts for its whole variable and for
  // all that may alias it. A barrier counts as a write if it has buffer semantics, since it lets in the writes of
  // others.

  bool mayWrite(Instruction* root, Interval interval) const;
  /// Returns an upper bound on the reads and writes.
  std::size_t countAccesses(Instruction* root, Interval interval) const;
  /// Extends `interval`, which starts at `first`, by all code that may run before it with no barrier between that
  /// orders buffer accesses within the workgroup.
  Interval withUnorderedPast(const Instruction* first, Interval interval) const;

 private:
  enum class Kind : std::uint8_t { Read, Write };

  struct Access {
    Time time;
    bool isUnbounded = false;
    Instruction* pointer = nullptr;
  };
  using Accesses = std::vector<Access>;

  /// All reads or all writes, grouped by what they can touch, so that a search meets few that cannot matter.
  struct Index {
    explicit Index(const Module& module) : byVariable(module) {}
    void add(const Access& access);

    Accesses all;
    InstructionMap<Accesses> byVariable;
    /// The keys of byVariable that may alias another variable.
    std::vector<const Instruction*> aliasable;
    /// Accesses through pointers of unknown origin.
    Accesses unknownBuffers;
    Accesses unknownOthers;
    /// These have no pointers.
    std::array<Accesses, 4> byReach;
    Accesses bufferBarriers;
  };

  void scan(const Block* block);
  const Index& indexOf(Kind kind) const;
  template <class Predicate>
  bool anyGroupFor(const Index& index, const Instruction* root, Interval interval, Predicate holds) const;
  bool mayTouchBetween(Kind kind, const PointerPath& path, const Instruction* from, const Instruction* to) const;
  bool mayTouch(Kind kind, const PointerPath& path, Interval interval, bool indicesAreFixed) const;
  std::size_t count(Kind kind, Instruction* root, Interval interval) const;

  const Module& module_;
  const Aliasing& aliasing_;
  std::shared_ptr<const ControlFlow> flow_;
  InstructionSet instructions_;
  BlockMap<Time> blockStarts_;
  std::vector<Event> events_;
  /// The barriers that order buffer accesses within the workgroup, and the last of them that dominates each block's
  /// end.
  std::vector<const Instruction*> barriers_;
  BlockMap<const Instruction*> lastBarrier_;
  // These are filled when a query first needs them.
  mutable std::array<std::optional<Index>, 2> indexes_;
  mutable AffineIndices affine_;
  mutable InstructionMap<std::optional<bool>> calleeStaysPrivate_;
};

inline bool isBarrier(const Instruction& instruction) { return instruction.is(Op::ControlBarrier, Op::MemoryBarrier); }
/// Whether `pointer`, which may be null, leads to memory that can change and that other invocations can see.
bool isSharedMemory(const Instruction* pointer);

}  // namespace spvopt
