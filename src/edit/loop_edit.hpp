#pragma once

#include "analysis/control_flow.hpp"

namespace spvopt {

/// The blocks of the construct that `header` opens which branch to its merge block.
std::vector<Block*> exitingBlocks(const ControlFlow& flow, const Block* header);
/// Gives a construct a new merge block that only `exiting` enter and that leads to the old one, and returns it.
Block* insertDedicatedExit(Block* header, Blocks exiting);
/// Gives a loop a new block that takes all its edges from outside, and returns it. The preheader takes the header's
/// place as the merge block or continue target of another construct. `flow` stays usable for other loops.
Block* insertPreheader(const ControlFlow& flow, Block* loop);

/// The positions for code just before and just after a loop.
struct LoopBoundary {
  Instruction* entry = nullptr;
  /// Null if the loop never reaches its merge block.
  Instruction* exit = nullptr;
};
std::vector<LoopBoundary> insertPreheadersAndExits(const ControlFlow& flow, Blocks loops);

/// Drops the hints that promise something about the number of trips.
void dropTripHints(Block* header);
/// Adds a 32-bit unsigned phi that counts the back edges from 0. The loop has `latch` and one other predecessor.
Instruction* addTripCounter(Block* header, Block* preheader, Block* latch);

/// Whether absorbContinueConstruct() can be applied. It cannot where a continue stands inside a switch.
bool canAbsorbContinueConstruct(const ControlFlow& flow, const Block* loop);

/// Makes a loop's continue construct the end of its body. Continues become breaks from a scope around the old body.
/// Afterwards the header holds only phis and a plain branch, and the continue target only the back edge.
/// Edits only the header and the back edge, so `flow` serves for the loops inside and around it too.
void absorbContinueConstruct(const ControlFlow& flow, Block* loop);

}  // namespace spvopt
