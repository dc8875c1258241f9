#include "analysis/memory_effect.hpp"

#include "ir/effects.hpp"
#include "ir/grammar.hpp"

namespace spvopt {
namespace {

MemoryEffect synchronizing(MemoryEffect effect = {}) {
  effect.reads = effect.writes = Reach::Shared;
  return effect;
}

/// An ordered access may be how invocations talk to each other, so nothing shared is assumed to last across one.
MemoryEffect accessEffect(const Instruction& access, Instruction* read, Instruction* written) {
  if (!isVolatileAccess(access)) return {read, written};
  if (!read) return synchronizing({written, written});
  const bool isInput = read->type()->storageClass() == StorageClass::Input;
  return isInput ? MemoryEffect{read, written} : synchronizing({read, written ? written : read});
}

/// For cooperative-matrix loads and stores, whose memory operands are at `mask`.
MemoryEffect matrixEffect(const Instruction& access, std::uint32_t mask, Instruction* written) {
  // The invocations share the work, so each may touch what another one stored or goes on to load.
  const MemoryEffect effect{access.operand(0), written, true, Reach::Shared};
  return written || access.optionalMask(mask) != 0 ? synchronizing(effect) : effect;
}

MemoryEffect otherEffect(const Instruction& instruction) {
  if (isDeletable(instruction)) return {};
  if (opClass(instruction.op()) == OpClass::Atomic) {
    return synchronizing({instruction.operand(0), instruction.operand(0)});
  }
  if (instruction.glslOp() == Glsl::Modf || instruction.glslOp() == Glsl::Frexp) {
    return {nullptr, instruction.operand(3)};
  }
  MemoryEffect effect;
  if (mayReadMemory(instruction)) effect.reads = Reach::Everything;
  if (mayWriteMemory(instruction)) effect.writes = Reach::Everything;
  return effect;
}

}  // namespace

bool isPlainAccess(const Instruction& instruction) {
  return instruction.is(Op::Load, Op::Store) && instruction.operand(0)->type()->isPointer() &&
         !isVolatileAccess(instruction);
}

bool storesNothing(const Instruction& instruction) {
  return instruction.is(Op::Store) && instruction.operand(1)->is(Op::Undef) && isPlainAccess(instruction) &&
         instruction.operand(0)->type()->storageClass() != StorageClass::Output;
}

MemoryEffect memoryEffectOf(const Instruction& instruction) {
  switch (instruction.op()) {
  case Op::Load: return accessEffect(instruction, instruction.operand(0), nullptr);
  case Op::Store: return accessEffect(instruction, nullptr, instruction.operand(0));
  case Op::CopyMemory: return accessEffect(instruction, instruction.operand(1), instruction.operand(0));
  case Op::CooperativeMatrixLoadKHR: return matrixEffect(instruction, 3, nullptr);
  case Op::CooperativeMatrixStoreKHR: return matrixEffect(instruction, 4, instruction.operand(0));
  case Op::ImageTexelPointer: return {mayReadMemory(instruction) ? instruction.operand(0) : nullptr};
  case Op::ImageRead:
  case Op::ImageSparseRead: return isDeletable(instruction) ? MemoryEffect{.reads = Reach::Images} : synchronizing();
  case Op::ImageWrite: return {.writes = Reach::Images};
  case Op::ControlBarrier:
  case Op::MemoryBarrier:
  // These read the outputs and leave them undefined.
  case Op::EmitVertex:
  case Op::EmitStreamVertex:
  case Op::EndPrimitive:
  case Op::EndStreamPrimitive:
  case Op::SetMeshOutputsEXT:
  // Stores to shared memory stop taking effect here.
  case Op::DemoteToHelperInvocation:
  case Op::Kill:
  case Op::TerminateInvocation:
  // These run other shaders, which see the payloads and buffers but have their own Private variables.
  case Op::TraceRayKHR:
  case Op::ExecuteCallableKHR:
  case Op::ReportIntersectionKHR: return synchronizing();
  default: return otherEffect(instruction);
  }
}

}  // namespace spvopt
