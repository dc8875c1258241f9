#pragma once

// The one model of what an instruction does besides computing its result. An opcode that it does not know is pinned,
// reads and writes all memory, and is convergent.

#include "ir/instruction.hpp"

namespace spvopt {

namespace effect {

enum Effect : unsigned {
  kNone = 0,
  kMayFault = 1,  // Undefined behaviour, or a real cost, where the program would not have run it.
  kReads = 2,
  kWrites = 4,
  kConvergent = 8,
  kPinned = 16,    // Never deleted.
  kIdentity = 32,  // Each one is a value of its own.
  kUnknown = kReads | kWrites | kConvergent | kPinned,
};

unsigned lookUp(const Instruction& instruction);

/// Most instructions are harmless arithmetic on plain data, and every pass asks about each of them.
inline unsigned of(const Instruction& instruction) {
  const Op op = instruction.op();
  const bool isHarmless = (op >= Op::VectorShuffle && op <= Op::Transpose) || (op >= Op::SNegate && op <= Op::FMul) ||
                          (op >= Op::VectorTimesScalar && op <= Op::SMulExtended) ||
                          (op >= Op::Any && op <= Op::BitCount) || op == Op::FDiv;
  return isHarmless && !instruction.isDecorated() && instruction.type()->isPlainData() ? kNone : lookUp(instruction);
}

}  // namespace effect

/// May go if its result is unused.
inline bool isDeletable(const Instruction& instruction) { return (effect::of(instruction) & effect::kPinned) == 0; }
/// Its result depends on its operands alone, so an equal instruction that dominates it can stand for it.
inline bool isMergeable(const Instruction& instruction) { return (effect::of(instruction) & ~effect::kMayFault) == 0; }
/// Mergeable, and harmless to run where the program would not have run it.
inline bool isSpeculatable(const Instruction& instruction) { return effect::of(instruction) == effect::kNone; }
/// Depends on which invocations run it together; that set must not change. Besides derivatives, subgroup operations and
/// barriers, these are the accesses that need a uniform descriptor (see needsUniformDescriptor()).
inline bool isConvergent(const Instruction& instruction) {
  return (effect::of(instruction) & effect::kConvergent) != 0;
}
/// A load that may be made at another place instead, if its memory holds the same there.
inline bool isMovableLoad(const Instruction& instruction) {
  return instruction.is(Op::Load) && effect::of(instruction) == effect::kReads;
}
/// Its uses must stand in its own block.
inline bool isSameBlockOnly(const Instruction& instruction) { return instruction.is(Op::SampledImage); }

/// These two speak of any memory, images included. Barriers and calls do both; branches and returns do neither.
inline bool mayReadMemory(const Instruction& instruction) { return (effect::of(instruction) & effect::kReads) != 0; }
inline bool mayWriteMemory(const Instruction& instruction) { return (effect::of(instruction) & effect::kWrites) != 0; }

/// Whether the memory operands of a load, store or copy forbid removing, merging or moving it.
bool hasOrderingOperands(const Instruction& access);
/// Whether an OpLoad, OpStore or OpCopyMemory is ordered by its operands, or may touch Volatile or Coherent memory.
bool isVolatileAccess(const Instruction& access);

}  // namespace spvopt
