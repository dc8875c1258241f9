#pragma once

#include "ir/instruction.hpp"

namespace spvopt {

/// The memory that an instruction may touch without naming it. Each holds those before it.
enum class Reach : std::uint8_t {
  Nothing,
  /// Texels, and so the buffers that may be bound as images too.
  Images,
  /// All that something besides this invocation's own code can see: any class but Function and Private.
  Shared,
  /// All but the locals whose address does not escape.
  Everything,
};

/// Which memory one instruction may read and write. A barrier or an atomic both reads and writes all shared memory:
/// it publishes this invocation's stores and brings in those of others. Returns and branches touch nothing.
struct MemoryEffect {
  Instruction* read = nullptr;
  Instruction* written = nullptr;
  /// The access starts at the pointer and goes on past its pointee, as that of a cooperative matrix does.
  bool isUnbounded = false;
  Reach reads = Reach::Nothing;
  Reach writes = Reach::Nothing;
};

MemoryEffect memoryEffectOf(const Instruction& instruction);

/// Whether `instruction` is an OpLoad or OpStore that may be removed, merged or resized.
bool isPlainAccess(const Instruction& instruction);

/// Whether it is a store that may go because its value is undefined: keeping the old value is one way to store that.
/// An output may still have to count as written.
bool storesNothing(const Instruction& instruction);

/// Whether only this invocation's own code can see memory of this class.
inline bool isInvocationPrivate(StorageClass storage) {
  return storage == StorageClass::Function || storage == StorageClass::Private;
}

}  // namespace spvopt
