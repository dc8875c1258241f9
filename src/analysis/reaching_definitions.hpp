#pragma once

#include "analysis/control_flow.hpp"

namespace spvopt {

/// Finds, for all reads of any number of storage slots at once, the write or the phi whose value each one sees.
/// This is SSA construction without the editing, so that a pass can look at the phis before it commits to them.
class ReachingDefinitions {
 public:
  enum class Slot : std::uint32_t {};

  struct Definition {
    enum Kind : std::uint32_t { Initial, Write, Phi };
    Kind kind : 2 = Initial;
    /// Of a write, the number of its event; of a phi, its index in phis().
    std::uint32_t index : 30 = 0;
  };

  struct PhiSite {
    Slot slot;
    Block* block;
    /// Some read depends on it. The others need not exist.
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

  /// Call once, after the last event.
  void solve();

  Definition definitionOf(std::uint32_t read) const { return events_[read].definition; }
  std::span<const PhiSite> phis() const { return phis_; }
  /// One for each of ControlFlow::predecessors(). An unreachable predecessor gives the initial value.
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
    /// A block whose first event is a write and that dominates all events, or null. No phi is needed outside it.
    const Block* scope = nullptr;
    const Block* lastWriter = nullptr;
    bool hasEvents = false;
    /// Some read does not follow a write in its own block.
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
