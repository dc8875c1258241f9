#pragma once

#include "analysis/control_flow.hpp"

namespace spvopt {

/// The mark phase of ADCE. An instruction is dead until a side effect is found to depend on it, even in a cycle.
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
  /// Whether the construct that `header` opens has to run.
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
  InstructionMap<const Instruction*> localStores_;  // Links each local variable to a list of its stores.
  BlockMap<bool> liveBlocks_;
  BlockMap<bool> liveConstructs_;
  BlockMap<bool> liveTargets_;
  std::vector<const Instruction*> pending_;
  std::vector<const Block*> pendingHeaders_;
};

}  // namespace spvopt
