#pragma once

#include "analysis/control_flow.hpp"

namespace spvopt {

/// A branch that control must take in one direction to reach some block, such as a bounds check or an early return.
struct Guard {
  /// An OpBranchConditional or an OpSwitch.
  Instruction* branch;
  /// For an OpBranchConditional, the value of its condition that leads on.
  bool holds;
  /// Whether control surely meets this branch once it has passed the guards before it.
  bool isCertain;
};

/// Returns, in structured order, the guards between the end of `start` and `target`, which it dominates. Control that
/// passes them all reaches `target`, in the first trip of any loop around it. Returns nullopt if the way is too long.
std::optional<std::vector<Guard>> findGuards(const ControlFlow& flow, Block* start, Block* target);

/// Returns the guards between the header of `loop` and its back edge: all exits, its test of the count included.
std::optional<std::vector<Guard>> findExitGuards(const ControlFlow& flow, Block* loop);

/// Sorts guards of several targets into structured order, and lists each once. Returns false if two of them want a
/// branch to go different ways.
bool mergeGuards(const ControlFlow& flow, std::vector<Guard>& guards);

}  // namespace spvopt
