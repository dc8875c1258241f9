#pragma once

#include <unordered_map>

#include "analysis/control_flow.hpp"

namespace spvopt::tiling {

/// A place that all invocations of the workgroup reach together.
struct SyncPoint {
  /// The copy point that it stands for; null if it only serves to end a loop.
  const Block* copyPoint = nullptr;
  /// Where its code goes.
  Instruction* position = nullptr;
  /// Whether this invocation would have been at the copy point. Null is true.
  Instruction* isHere = nullptr;
  /// If set, the sync point must branch to `loopExit` unless this holds for some invocation. Nothing else ends that
  /// loop.
  Instruction* isInLoop = nullptr;
  Block* loopExit = nullptr;
};

struct Lockstep {
  /// In the order of the code.
  std::vector<SyncPoint> syncPoints;
  /// For the old header of each loop around a copy point, its iteration as all invocations know it.
  std::unordered_map<const Instruction*, Instruction*> iterations;
};

/// Restructures an entry point so that all invocations pass each of `points`, also those that have returned, left a
/// loop or taken another branch. Those do nothing else until the others arrive where they are waiting.
///
/// A copy point is an empty block with one predecessor, outside continue constructs. The entry block only holds
/// variables and speculatable code, every loop has a preheader, and the control flow is tidy. Call repairSsa()
/// afterwards.
Lockstep runInLockstep(Function& function, Blocks points);

}  // namespace spvopt::tiling
