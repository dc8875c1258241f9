#pragma once

// The one model of what an instruction does besides computing its result. An opcode that it does not know is pinned,
// reads and writes all memory, and is convergent.

#include "ir/instruction.hpp"

namespace spvopt {

/// May go if its result is unused.
bool isDeletable(const Instruction& instruction);
/// Its result depends on its operands alone, so an equal instruction that dominates it can stand for it.
bool isMergeable(const Instruction& instruction);
/// Mergeable, and harmless to run where the program would not have run it.
bool isSpeculatable(const Instruction& instruction);
/// Depends on which invocations run it together; that set must not change.
bool isConvergent(const Instruction& instruction);
/// Its uses must stand in its own block.
bool isSameBlockOnly(const Instruction& instruction);

/// These two speak of any memory, images included. Barriers and calls do both; branches and returns do neither.
bool mayReadMemory(const Instruction& instruction);
bool mayWriteMemory(const Instruction& instruction);

/// Whether the memory operands of a load, store or copy forbid removing, merging or moving it.
bool hasOrderingOperands(const Instruction& access);
/// Whether an OpLoad, OpStore or OpCopyMemory is ordered by its operands, or may touch Volatile or Coherent memory.
bool isVolatileAccess(const Instruction& access);

}  // namespace spvopt
