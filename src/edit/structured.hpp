#pragma once

// New constructs in the middle of a block. Each is put before `position`, which is no phi, and takes time in proportion
// to the instructions from there to the block's end. In a loop header, the header's branch must have a target that is
// the loop's merge block or continue target, or be unconditional.

#include "ir/module.hpp"

namespace spvopt {

/// `if (condition) {}`. Returns the position for its body.
Instruction* insertIf(Instruction* position, Instruction* condition);

struct InsertedIfElse {
  /// The positions for its two bodies.
  Instruction* thenBody;
  Instruction* elseBody;
};

/// `if (condition) {} else {}`. The two bodies lead to the same merge block.
InsertedIfElse insertIfElse(Instruction* position, Instruction* condition);

struct InsertedLoop {
  Instruction* counter;
  /// The position for its body.
  Instruction* body;
};

/// `for (counter = first; counter < end; counter += step) {}`, with an unsigned comparison.
InsertedLoop insertLoop(Instruction* position, Instruction* first, Instruction* end, Instruction* step);

}  // namespace spvopt
