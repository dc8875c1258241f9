#pragma once

#include "ir/instruction_list.hpp"

namespace spvopt {

/// The targets of a terminator, once for each edge.
class SuccessorRange {
 public:
  explicit SuccessorRange(Operands targets) : values_(targets) {}
  SuccessorRange begin() const { return *this; }
  static std::nullptr_t end() { return nullptr; }
  inline Block* operator*() const;
  void operator++() { ++values_; }
  bool operator!=(std::nullptr_t) const { return values_ != nullptr; }

 private:
  ValueRange values_;
};

/// A basic block: phis, then other instructions, then one terminator. The operands of a phi are pairs of a value and
/// a predecessor.
///
/// The merge instruction of a header is not in the list. Its targets are fields, and its control mask and parameters
/// are the block's own operands. Debug instructions are in the list, but only allInstructions() shows them, so that
/// they cannot change what a pass decides.
class Block : public Instruction {
 public:
  Function* function() const { return function_; }
  /// The number is small, unique in the function and stable within a pass. BlockMap uses it as its key.
  std::uint32_t number() const { return number_; }

  auto instructions() const { return ListRange<Instruction, Showing::AllButDebug>(list_.first()); }
  auto allInstructions() const { return ListRange<Instruction>(list_.first()); }
  auto phis() const { return ListRange<Instruction, Showing::LeadingPhis>(list_.first()); }
  /// Returns null if the block is empty.
  Instruction* front() const { return skipDebug(list_.first(), &Instruction::next_); }
  bool hasPhis() const { return front() && front()->is(Op::Phi); }
  /// This takes time linear in the number of phis.
  Instruction* firstNonPhi() const;
  /// Returns the first instruction that is neither a phi nor a variable, in time linear in the number of those.
  Instruction* firstOperation() const;
  /// Returns null while the block is being built.
  Instruction* terminator() const { return list_.last() && list_.last()->isTerminator() ? list_.last() : nullptr; }
  SuccessorRange successors() const {
    const Instruction* last = list_.last();
    if (!last || !last->is(Op::Branch, Op::BranchConditional, Op::Switch)) return SuccessorRange({});
    return SuccessorRange(last->operands(last->is(Op::Branch) ? 0 : 1));
  }

  /// Moves `instruction` here, before `position`; a null `position` is the end.
  void insert(Instruction* instruction, Instruction* position);
  void append(Instruction* instruction) { insert(instruction, nullptr); }
  void prepend(Instruction* instruction);
  /// Moves `instruction` here, right after `position`.
  void insertAfter(Instruction* instruction, Instruction* position) { insert(instruction, position->next_); }

  /// Returns null unless this block is a header.
  Block* merge() const { return target(merge_); }
  /// Returns null unless this block is a loop header.
  Block* continueTarget() const { return target(continueTarget_); }
  bool isLoopHeader() const { return !continueTarget_.isLiteral(); }
  bool isSelectionHeader() const { return !merge_.isLiteral() && !isLoopHeader(); }
  /// The SelectionControl or LoopControl mask.
  std::uint32_t control() const { return optionalMask(0); }
  /// Makes this block a selection header or, with a continue target, a loop header. Its control mask is kept.
  void setMerge(Block* merge, Block* continueTarget = nullptr);
  void clearMerge();

 private:
  friend class Function;
  friend class Instruction;
  friend class Module;
  Block() = default;
  static Block* target(const Operand& field) {
    return field.isLiteral() ? nullptr : static_cast<Block*>(field.value());
  }

  Function* function_ = nullptr;
  InstructionList list_;
  Operand merge_;
  Operand continueTarget_;
  std::uint32_t number_ = 0;
};

// The reader has checked that each target is a block.
inline Block* SuccessorRange::operator*() const { return static_cast<Block*>(*values_); }

}  // namespace spvopt
