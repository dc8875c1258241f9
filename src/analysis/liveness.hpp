#pragma once

#include "analysis/control_flow.hpp"

namespace spvopt {

/// What a function's effects depend on. Everything is dead until shown to be live, so dead cycles of phis are found.
class Liveness {
 public:
  enum class Branches {
    AllLive,
    /// A header's branch is live only if something in its construct is, or a live phi tells its paths apart.
    /// The control flow must be tidy.
    OnlyNeeded,
  };

  Liveness(const Function& function, Branches branches);

  std::size_t liveCount() const { return live_.size(); }
  bool isLive(const Instruction* instruction) const { return live_.contains(instruction); }
  /// For a header: whether its construct does anything.
  bool isConstructLive(const Block* header) const { return !flow_ || liveConstructs_[header]; }

 private:
  void markRoots(const Block& block);
  bool deferLocalStore(const Instruction* store);
  void mark(const Instruction* instruction);
  void markBlock(const Block* block);
  void markExits(const Block* header);
  void markEdgesInto(const Block* target);
  void propagate();

  std::shared_ptr<const ControlFlow> flow_;  // Null if all branches are live.
  InstructionSet live_;
  InstructionMap<const Instruction*> localStores_;  // A list from each local variable through its stores.
  BlockMap<bool> liveBlocks_;
  BlockMap<bool> liveConstructs_;
  BlockMap<bool> liveTargets_;
  std::vector<const Instruction*> pending_;
  std::vector<const Block*> pendingHeaders_;
};

}  // namespace spvopt
