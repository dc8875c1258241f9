#pragma once

#include "analysis/control_flow.hpp"

namespace spvopt {

/// A block that branches out of nested constructs, and the values that it takes along.
struct Jump {
  Block* block;
  std::vector<Instruction*> carried;
};

/// Turns jumps to `exit` into structured breaks, and returns the phis of `exit` that hold what they carry. One break
/// leaves only one loop or switch, so each that is left on the way gets a flag, and a test after it that breaks again:
///
///   while (a) { if (b) goto exit; }    =>    while (a) { if (b) { jumped = true; break; } }
///                                            if (jumped) break;
///
/// `blocks` are in structured order and hold whole constructs, and `jumps` are in the same order. The caller makes
/// `exit` the merge block of a switch around all the blocks, and calls repairSsa() afterwards.
std::vector<Instruction*> turnJumpsIntoBreaks(Blocks blocks, Block* exit, std::span<const Jump> jumps);

}  // namespace spvopt
