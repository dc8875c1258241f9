#pragma once

#include "ir/module.hpp"

namespace spvopt {

/// Drops the hints that promise something about the number of trips.
void dropTripHints(Block* header);

/// A 32-bit unsigned phi of `header` that counts its back edges from 0. The loop has `latch` and one other predecessor.
Instruction* addTripCounter(Block* header, Block* preheader, Block* latch);

/// Turns a loop into an outer loop over strips and an inner one of at most `trips` trips. It needs no trip count, as
/// the loop's own exits stay where they are:
///
///   while (a) body;    ->    do { for (t = 0; (more = t == trips), !more && a; ++t) body; } while (more);
///
/// The header stays that of the inner loop, and `preheader` now leads to the outer one. Values of the loop that are
/// used after it are left to repairSsa().
struct StripMined {
  Block* outerHeader;
  Block* outerLatch;
  /// The inner loop's preheader.
  Block* stripStart;
  /// `t`.
  Instruction* counter;
};
/// `exits` are the predecessors of the loop's merge block.
StripMined stripMine(Block* header, Block* preheader, Block* latch, std::span<Block* const> exits, std::uint32_t trips);

}  // namespace spvopt
