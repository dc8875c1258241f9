#pragma once

#include "analysis/aliasing.hpp"
#include "analysis/guards.hpp"

namespace spvopt {

/// A snapshot of what all invocations of a workgroup agree on, in a function that they enter together. Its control flow
/// must be structured. What it does not understand is not uniform.
class Uniformity {
 public:
  /// Built-in variables aside, a load from a uniform address is uniform if its memory is read-only, or if it is one of
  /// `stableLoads`: those whose memory the caller knows that nobody is writing. All invocations are taken to pass the
  /// `assumed` guards.
  Uniformity(const Function& function, const Aliasing& aliasing, const InstructionSet& stableLoads,
             std::span<const Guard> assumed = {});

  /// Whether all invocations run `block` together, or none does: the condition for a barrier.
  bool isUniformBlock(const Block* block) const {
    return isEnteredTogether(block) && !(block->isLoopHeader() && isSplit(block));
  }
  /// The same, but of a loop header it only speaks of the first trip.
  bool isEnteredTogether(const Block* block) const { return enteredTogether_[block]; }
  /// Whether the invocations that are in `block` together see the same `value` there. That also asks that they left
  /// the loops around its definition together.
  bool isUniformAt(const Instruction* value, const Block* block) const;
  /// Whether the invocations that enter a construct together may part within it.
  bool isSplit(const Block* header) const { return constructs_[header].splitAt != kNever; }

 private:
  class Solver;
  static constexpr std::uint32_t kNever = 0xFFFFFFFF;

  struct Construct {
    /// The position of the first block after which the invocations may be apart.
    std::uint32_t splitAt = kNever;
    /// It holds a return, or a branch to the merge block or continue target of a construct around it.
    bool hasEscape = false;
  };

  std::shared_ptr<const ControlFlow> flow_;
  InstructionSet divergent_;
  BlockMap<Construct> constructs_;
  BlockMap<bool> enteredTogether_;
};

}  // namespace spvopt
