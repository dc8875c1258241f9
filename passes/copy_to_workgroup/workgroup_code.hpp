#pragma once

#include "analysis/workgroup_size.hpp"
#include "edit/builder.hpp"
#include "ir/side_table.hpp"

namespace spvopt::tiling {

/// Emits the code through which the invocations of a workgroup find their places and work together. A `position` is
/// where code is put before, under the rules of edit/structured.hpp.
class WorkgroupCode {
 public:
  WorkgroupCode(Function& entryPoint, WorkgroupSize size);

  /// Splits the entry block after its variables. What is left of it takes the code that runs once. Call it before all
  /// that emits code.
  void openPrologue();
  /// Ends the prologue by clearing all flags and votes.
  void closePrologue();

  // These are computed in the prologue, as unsigned numbers.
  Instruction* localId(std::uint32_t axis) { return builtIn(BuiltIn::LocalInvocationId, axis); }
  Instruction* workgroupId(std::uint32_t axis) { return builtIn(BuiltIn::WorkgroupId, axis); }
  Instruction* localIndex();

  struct Share {
    Instruction* item;
    /// Where the code for it goes.
    Instruction* position;
  };
  /// Deals `count` items to the invocations in turn, so that neighbours get neighbouring ones.
  Share shareOut(Instruction* position, Instruction* localIndex, std::uint32_t count) const;

  /// All invocations must reach it. It orders their accesses to workgroup memory.
  void barrier(Instruction* position);
  /// What those accesses need for that.
  Operands memoryOperands() const { return memoryOperands_; }

  /// A Workgroup array of flags that start clear. Until closePrologue() it may be erased again.
  Instruction* addFlags(std::uint32_t count);
  /// Several invocations may set one flag at once.
  void setFlag(Instruction* position, Instruction* flags, Instruction* slot);
  /// Whether a flag is set.
  Instruction* testFlag(Instruction* position, Instruction* flags, Instruction* slot) const;
  void clearFlags(Instruction* position, Instruction* flags);

  /// Makes room for votes on up to this many conditions at once.
  void allowVotes(std::uint32_t mostConditions) { bankSize_ = mostConditions; }
  /// For each condition, whether it holds in any invocation. It holds a barrier().
  std::vector<Instruction*> vote(Instruction* position, std::span<Instruction* const> conditions);

  std::span<Instruction* const> barriers() const { return barriers_; }
  /// The variable that the outcomes of votes are loaded from, or null.
  const Instruction* ballots() const { return ballots_; }
  /// The local variable that counts the votes, or null.
  const Instruction* voteRound() const { return round_; }

 private:
  Instruction* number(std::uint32_t value) const;
  Instruction* builtIn(BuiltIn which, std::uint32_t axis);
  Instruction* builtInVariable(BuiltIn which);
  void storeAtomically(Instruction* position, Instruction* array, Instruction* index, Instruction* value);
  Instruction* loadShared(Builder& builder, Instruction* array, Instruction* index) const;

  Function& function_;
  Module& module_;
  WorkgroupSize size_;
  std::vector<Operand> memoryOperands_;
  std::array<Instruction*, 2> builtIns_{};
  Instruction* localIndex_ = nullptr;
  std::vector<Instruction*> flagArrays_;
  std::uint32_t bankSize_ = 0;
  Instruction* ballots_ = nullptr;
  Instruction* round_ = nullptr;
  std::vector<Instruction*> barriers_;
};

/// A 32-bit integer as unsigned.
Instruction* asUnsigned(Builder& builder, Instruction* value);

}  // namespace spvopt::tiling
