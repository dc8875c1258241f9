#pragma once

#include "ir/module.hpp"

namespace spvopt {

/// Emits instructions at one place in a block, all with one source location. It folds nothing.
class Builder {
 public:
  /// Inserts before `position`, and uses its location.
  explicit Builder(Instruction* position) : Builder(position->block(), position, position->location()) {}
  /// Inserts at the end of `block`, which must not have a terminator yet.
  static Builder atEnd(Block* block, LocationId location = LocationId::None) { return {block, nullptr, location}; }

  Module& module() const { return block_->function()->module(); }
  Block* block() const { return block_; }
  void setLocation(LocationId location) { location_ = location; }

  /// `type` is null for an instruction without a result type.
  Instruction* emit(Op op, Type* type, Operands operands);
  /// The result has the type of `left`.
  Instruction* binary(Op op, Instruction* left, Instruction* right) { return emit(op, left->type(), {left, right}); }
  /// The operands must be scalars.
  Instruction* compare(Op op, Instruction* left, Instruction* right);
  Instruction* logicalNot(Instruction* value) { return emit(Op::LogicalNot, value->type(), {value}); }
  /// `condition` must be a scalar, and allowsSelect() must hold for the type of the values.
  Instruction* select(Instruction* condition, Instruction* ifTrue, Instruction* ifFalse);

  Instruction* load(Instruction* pointer) { return emit(Op::Load, pointer->type()->pointee(), {pointer}); }
  Instruction* store(Instruction* pointer, Instruction* value) { return emit(Op::Store, nullptr, {pointer, value}); }
  /// Returns `base` itself if there are no indices.
  Instruction* accessChain(Instruction* base, Operands indices);
  /// Returns `composite` itself if the path is empty.
  Instruction* extract(Instruction* composite, std::span<const std::uint32_t> path);
  Instruction* extract(Instruction* composite, std::uint32_t member) { return extract(composite, {&member, 1}); }
  /// Returns `part` itself if the path is empty.
  Instruction* insert(Instruction* part, Instruction* composite, std::span<const std::uint32_t> path);

  // These end the block. The caller must update the phis of the targets.
  Instruction* branch(Block* target) { return emit(Op::Branch, nullptr, {target}); }
  Instruction* branchIf(Instruction* condition, Block* ifTrue, Block* ifFalse) {
    return emit(Op::BranchConditional, nullptr, {condition, ifTrue, ifFalse});
  }

 private:
  Builder(Block* block, Instruction* position, LocationId location)
      : block_(block), position_(position), location_(location) {}

  Block* block_;
  Instruction* position_;
  LocationId location_;
};

/// Adds a phi at the top of `block`. `incoming` holds pairs of a value and a predecessor.
Instruction* addPhi(Block* block, Type* type, Operands incoming = {});
/// Adds a Function variable at the top of the entry block.
Instruction* addLocalVariable(Function& function, Type* type);
/// Whether Builder::select() can choose between values of `type`. SPIR-V 1.4 allows any composite, but naga does not.
bool allowsSelect(const Type& type);

}  // namespace spvopt
