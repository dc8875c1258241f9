#pragma once

// This is the one model of side effects. An opcode that it does not know is never deleted, reads and writes all memory,
// and is convergent.

#include "ir/instruction.hpp"

namespace spvopt {

namespace effect {

enum Effect : unsigned {
  kNone = 0,
  kMayFault = 1,  // Speculating it could cause undefined behaviour, or have a real cost.
  kReads = 2,
  kWrites = 4,
  kConvergent = 8,
  kPinned = 16,    // It is never deleted.
  kIdentity = 32,  // It never equals another instruction, even one with the same operands.
  kUnknown = kReads | kWrites | kConvergent | kPinned,
};

unsigned lookUp(const Instruction& instruction);

/// Most instructions are access chains or harmless arithmetic on plain data, and every pass asks about each of them.
inline unsigned of(const Instruction& instruction) {
  const Op op = instruction.op();
  if (instruction.isAccessChain()) return kMayFault;
  const bool isHarmless = (op >= Op::VectorShuffle && op <= Op::Transpose) || (op >= Op::SNegate && op <= Op::FMul) ||
                          (op >= Op::VectorTimesScalar && op <= Op::SMulExtended) ||
                          (op >= Op::Any && op <= Op::BitCount) || op == Op::FDiv;
  return isHarmless && !instruction.isDecorated() && instruction.type()->isPlainData() ? kNone : lookUp(instruction);
}

}  // namespace effect

/// Whether the instruction may be deleted if its result is unused.
inline bool isDeletable(const Instruction& instruction) { return (effect::of(instruction) & effect::kPinned) == 0; }
/// Whether the result depends on the operands alone, so that an equal, dominating instruction can replace this one.
inline bool isMergeable(const Instruction& instruction) { return (effect::of(instruction) & ~effect::kMayFault) == 0; }
/// Whether the instruction is mergeable, and also safe to execute where the program would not have executed it.
inline bool isSpeculatable(const Instruction& instruction) { return effect::of(instruction) == effect::kNone; }
/// Whether the instruction depends on the set of invocations that run it together, which then must not change. That
/// holds for derivatives, subgroup operations, barriers, and accesses for which needsUniformDescriptor() holds.
inline bool isConvergent(const Instruction& instruction) {
  return (effect::of(instruction) & effect::kConvergent) != 0;
}
/// Whether this is a load that may move to any place where its memory holds the same value.
inline bool isMovableLoad(const Instruction& instruction) {
  return instruction.is(Op::Load) && effect::of(instruction) == effect::kReads;
}
/// Whether all uses of the result must stand in the instruction's own block.
inline bool isSameBlockOnly(const Instruction& instruction) { return instruction.is(Op::SampledImage); }

/// These three cover all memory, images included. Barriers and calls do both; branches and returns do neither.
inline bool mayReadMemory(const Instruction& instruction) { return (effect::of(instruction) & effect::kReads) != 0; }
inline bool mayWriteMemory(const Instruction& instruction) { return (effect::of(instruction) & effect::kWrites) != 0; }
inline bool mayTouchMemory(const Instruction& instruction) {
  return (effect::of(instruction) & (effect::kReads | effect::kWrites)) != 0;
}

/// Whether the memory operands of a load, store or copy forbid removing, merging or moving it.
bool hasOrderingOperands(const Instruction& access);
/// Whether an OpLoad, OpStore or OpCopyMemory is ordered by its operands, or may touch Volatile or Coherent memory.
bool isVolatileAccess(const Instruction& access);

}  // namespace spvopt
