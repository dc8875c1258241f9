#pragma once

#include "analysis/control_flow.hpp"

namespace spvopt {

/// What the branches taken on the way to a block say about conditions there. It learns as its user walks the dominator
/// tree, and remembers a constant amount for each value, so it may know less than could be known.
class KnownConditions {
 public:
  KnownConditions(const Module& module, const ControlFlow& flow) : flow_(flow), truths_(module), comparisons_(module) {}

  /// Learns from the branch that leads to `block`, if only one does.
  void enter(const Block* block);
  bool isEmpty() const { return truths_.size() == 0; }

  std::optional<bool> in(const Block* block, const Instruction* condition) const;
  std::optional<bool> onEdge(const Block* from, const Block* to, const Instruction* condition) const;

 private:
  /// `condition` has `value` in all that `region` dominates.
  struct Fact {
    const Instruction* condition;
    bool value;
    const Block* region;
  };

  void learn(const Fact& fact);
  std::optional<bool> apply(const Fact* fact, const Block* block, const Instruction& condition) const;

  const ControlFlow& flow_;
  InstructionMap<Fact> truths_;       // By condition.
  InstructionMap<Fact> comparisons_;  // By the first operand of the condition.
};

}  // namespace spvopt
