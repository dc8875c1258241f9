#pragma once

#include "analysis/control_flow.hpp"

namespace spvopt {

/// Finds the write or phi that reaches each read, for any number of variables (slots) at once. This is SSA construction
/// without the editing, so that a pass can inspect the phis before it commits to them.
class ReachingDefinitions {
 public:
  enum class Slot : std::uint32_t {};

  struct Definition {
    enum Kind : std::uint32_t { Initial, Write, Phi };
    Kind kind : 2 = Initial;
    /// This is the event number for a write, and the index in phis() for a phi.
    std::uint32_t index : 30 = 0;
  };

  struct PhiSite {
    Slot slot;
    Block* block;
    /// Whether some read depends on this phi. The other phis need not be created.
    bool isNeeded = false;
    std::uint32_t firstInput = 0;
  };

  explicit ReachingDefinitions(const Function& function);

  Slot addSlot();
  /// Events must be noted in the order of ControlFlow::dominatorOrder(), and in a block in the order of the code.
  /// Each returns the number of its event.
  std::uint32_t noteRead(Slot slot, Block* block) { return note(slot, block, false); }
  std::uint32_t noteWrite(Slot slot, Block* block) { return note(slot, block, true); }
  std::uint32_t eventCount() const { return static_cast<std::uint32_t>(events_.size()); }

  /// Call this once, after the last event.
  void solve();

  Definition definitionOf(std::uint32_t read) const { return events_[read].definition; }
  std::span<const PhiSite> phis() const { return phis_; }
  /// Returns an input for each of ControlFlow::predecessors(). An unreachable predecessor gives the initial value.
  std::span<const Definition> inputs(const PhiSite& phi) const {
    return {inputs_.data() + phi.firstInput, flow_->predecessors(phi.block).size()};
  }
  const ControlFlow& flow() const { return *flow_; }

 private:
  struct Event {
    Block* block;
    std::uint32_t slot : 31;
    std::uint32_t isWrite : 1;
    Definition definition;
  };

  struct SlotInfo {
    /// If not null, this block dominates all events and starts them with a write. No phi is needed outside its subtree.
    const Block* scope = nullptr;
    const Block* lastWriter = nullptr;
    bool hasEvents = false;
    /// Whether some read is upward-exposed: no write precedes it in its own block.
    bool crossesBlocks = false;
  };

  std::uint32_t note(Slot slot, Block* block, bool isWrite);
  Grouped<Block*> findFrontiers() const;
  void placePhis();
  void rename();
  void markNeededPhis();

  const Function& function_;
  std::shared_ptr<const ControlFlow> flow_;
  std::vector<SlotInfo> slots_;
  std::vector<Event> events_;
  Grouped<Block*>::Entries writers_;
  std::vector<PhiSite> phis_;
  std::vector<Definition> inputs_;
};

}  // namespace spvopt
