#pragma once

#include "edit/form_emitter.hpp"

namespace spvopt::tiling {

/// Emits the code through which the invocations of a workgroup work together. A `position` is where code is put before,
/// under the rules of edit/structured.hpp.
class WorkgroupCode {
 public:
  WorkgroupCode(Module& module, WorkgroupSize size);

  std::uint32_t invocations() const { return size_.invocations(); }
  /// The local invocation index.
  IndexForm localIndex() const;

  /// Emits the code for the item `item + offset` before `position`.
  using Share = std::function<void(Instruction* position, Instruction* item, std::uint32_t offset)>;
  /// Deals `count` items to the invocations in turn, so that neighbours get neighbouring ones. A few rounds are
  /// unrolled, and then differ only in the offset.
  void shareOut(Instruction* position, Instruction* localIndex, std::uint32_t count, const Share& share) const;

  /// All invocations must reach it. It orders their accesses to workgroup memory.
  Instruction* barrier(Instruction* position);
  std::span<Instruction* const> barriers() const { return barriers_; }
  /// What those accesses need for that.
  Operands memoryOperands() const { return memoryOperands_; }

  /// Adds a Workgroup array of flags.
  Instruction* addFlags(std::uint32_t count);
  void clearFlags(Instruction* position, Instruction* flags, Instruction* localIndex) const;
  /// Several invocations may set one flag at once.
  void setFlag(Instruction* position, Instruction* flags, Instruction* slot) const;
  Instruction* testFlag(Instruction* position, Instruction* flags, Instruction* slot) const;

 private:
  Instruction* number(std::uint32_t value) const;

  Module& module_;
  WorkgroupSize size_;
  std::vector<Operand> memoryOperands_;
  std::vector<Instruction*> barriers_;
};

}  // namespace spvopt::tiling
